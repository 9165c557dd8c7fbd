//! `learn` and `tune`.

use serde_json::{Value, json};

use super::FAN;
use crate::Desk;

const LEARN: &str = "learn in.csv --target fan -o out.fll";

/// Sixty rows of heat, damp and a fan's speed.
fn table(fan: impl Fn(f64) -> f64) -> String {
    let row = |row: i32| {
        let heat = 20.5 + f64::from(row) / 4.0;
        format!("{heat},{},{}\n", f64::from(row * 37 % 11) / 10.0, fan(heat))
    };
    "heat,damp,fan\n".to_owned() + &String::from_iter((0..60).map(row))
}

fn squared(heat: f64) -> f64 {
    (heat - 20.0) * (heat - 20.0)
}

#[test]
fn a_learnt_engine_is_reported_drawn_and_ready_to_use() {
    let desk = Desk::empty();
    desk.write("in.csv", &table(squared));
    let report = desk.fuzzy(&format!("{LEARN} -o out.fis -o out.rs -o fit.svg"), 0, "");
    for words in [
        "In the conditions: heat\n",
        "Not used: damp\n",
        "on 12 held-out rows",
        "linear fit",
        "Wrote fit.svg",
    ] {
        assert!(report.contains(words), "{report}");
    }
    assert!(
        desk.read("fit.svg").contains("fan in the table")
            && desk.read("out.rs").contains("pub static ENGINE")
    );
    assert!(desk.fuzzy("check out.fis", 0, "").contains("some rule fires for all"));
    let explained: Value =
        serde_json::from_str(&desk.fuzzy("explain out.fll --at heat=30,damp=0 --json", 0, "")).unwrap();
    assert!((explained["outputs"][0]["value"].as_f64().unwrap() - 100.0).abs() < 0.2, "{explained}");
}

#[test]
fn the_layout_can_be_asked_for_and_the_report_had_as_json() {
    let desk = Desk::empty();
    desk.write("in.csv", &table(squared));
    for (options, layout, rules) in
        [("--terms 2", "grid", 4), ("--rules 3", "clusters", 4), ("--terms 3 --ignore damp", "grid", 3)]
    {
        let report: Value =
            serde_json::from_str(&desk.fuzzy(&format!("{LEARN} {options} --json"), 0, "")).unwrap();
        assert_eq!((&report["layout"], &report["rules"]), (&json!(layout), &json!(rules)));
        assert!(
            report["error"].as_f64().unwrap() < report["linear_error"].as_f64().unwrap() / 20.0,
            "{report}"
        );
    }
}

#[test]
fn a_table_as_people_save_it_gives_the_same_engine() {
    let (desk, clean) = (Desk::empty(), table(squared));
    let numbered =
        clean.lines().enumerate().map(|(row, line)| format!("{},{line}\n", if row == 0 { "" } else { "7" }));
    let tables = [
        clean.clone(),
        format!(
            "\u{feff}Fan\r\nMeasured on Monday\r\n\r\n{}",
            clean.replace(',', ";").replace('.', ",").replace('\n', "\r\n")
        ),
        numbered.collect(),
    ];
    let engines = tables.map(|table| {
        desk.write("in.csv", &table);
        desk.fuzzy(LEARN, 0, "");
        desk.read("out.fll")
    });
    assert_eq!([&engines[1], &engines[2]], [&engines[0]; 2]);
}

#[test]
fn what_cannot_be_learnt_says_why_and_leaves_the_old_file() {
    let (desk, good) = (Desk::empty(), table(squared));
    desk.write("out.fll", "old");
    for (table, options, message) in [
        (
            good.replace("\n21,", "\nwarm,"),
            "",
            r#"in.csv: row 4: column "heat" is "warm", which is not a finite number; correct"#,
        ),
        (
            good.replace("\n21,", "\n,"),
            "",
            r#"in.csv: row 4: column "heat" is missing; correct or remove that row, or leave"#,
        ),
        (
            good.replace("fan", "fun"),
            "",
            r#"row 1: the header has no column "fan"; it has "heat", "damp", "fun""#,
        ),
        (good.replace("damp", "heat"), "", r#"row 1: the header has the column "heat" twice"#),
        (good.clone(), "--ignore wet", r#"the header has no column "wet""#),
        (good.clone(), "--ignore heat --ignore damp", "there is no column to take as an input"),
        (good.clone(), "--terms 5", "in.csv: 5 terms an input are too many"),
        (good.clone(), "-o fit.gif", "its name must end in"),
        (table(|_| 3.0), "", r#"in.csv: the target "fan" is 3 in every row"#),
    ] {
        desk.write("in.csv", &table);
        assert_eq!(desk.fuzzy(&format!("{LEARN} {options}"), 2, message), "");
        assert_eq!(desk.read("out.fll"), "old");
    }
}

#[test]
fn tuning_shows_what_moved() {
    let desk = Desk::with_fan();
    desk.write("in.csv", &table(|heat| 75.0 * (heat - 20.0)));
    let report = desk.fuzzy("tune fan.fll in.csv --hold heat -o out.fll", 0, "");
    assert!(
        report.starts_with("Terms that moved:\n  fan.fast  2000  ->  1500\nRMS error of fan"),
        "{report}"
    );
    let report: Value =
        serde_json::from_str(&desk.fuzzy("tune fan.fll in.csv --hold heat -o out.fll --json", 0, ""))
            .unwrap();
    assert_eq!((&report["improved"], &report["changes"][0]["before"]), (&json!(true), &json!([2000.0])));
    assert!(desk.read("out.fll").contains("rule: if heat is high and damp is some then fan is fast"));
}

#[test]
fn what_cannot_be_tuned_names_the_file_at_fault() {
    let desk = Desk::with_fan();
    desk.write("in.csv", &table(squared));
    desk.fuzzy("tune fan.fll in.csv -o fan.fll", 2, "it is one of the inputs");
    desk.fuzzy("tune fan.fll in.csv --hold wet -o out.fll", 2, r#"fan.fll: there is no "wet" to hold"#);
    desk.write("in.csv", "heat,damp\n30,1\n");
    desk.fuzzy("tune fan.fll in.csv -o out.fll", 2, r#"in.csv: row 1: the header has no column "fan""#);
    assert_eq!(desk.read("fan.fll"), FAN);
}
