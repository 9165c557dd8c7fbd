//! The figures as Markdown.

use super::measure::Figures;
use crate::bench::timing::rounded;

pub fn markdown(figures: &[Figures]) -> String {
    let table = |title: &str, heads: &str, cells: fn(&Figures) -> Option<Vec<String>>| {
        let row = |map: &Figures| Some(format!("| {} | {} |\n", map.name, cells(map)?.join(" | ")));
        let rows: String = figures.iter().filter_map(row).collect();
        let rule = "--:|".repeat(heads.split('|').count());
        (!rows.is_empty()).then(|| format!("## {title}\n\n| Map | {heads} |\n|---|{rule}\n{rows}"))
    };
    let tables = [
        table(
            "The shortest route",
            "Radius | Corners | Queries | Load, ms | First route, ms | Prepare, ms | Query, µs",
            shortest,
        ),
        table(
            "Beside polyanya",
            "Its mesh, ms | Its query, µs | Our query, µs | Times faster | Lengths differ by",
            beside_peer,
        ),
        table("A disc beside a point", "Disc, µs | Point, µs | Ratio", beside_point),
        table(
            "The wave",
            "Metric, µs | Mean excess, % | Worst, % | Unit, µs | Mean excess, % | Worst, %",
            waves,
        ),
    ];
    tables.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn shortest(map: &Figures) -> Option<Vec<String>> {
    let sizes = [map.radius.to_string(), map.corners.to_string(), map.trips.to_string()];
    let times = [map.load * 1e3, map.first_route * 1e3, map.prepare * 1e3, map.query * 1e6];
    Some(sizes.into_iter().chain(times.map(rounded)).collect())
}

fn beside_peer(map: &Figures) -> Option<Vec<String>> {
    let peer = map.peer.as_ref()?;
    let times = [peer.build * 1e3, peer.query * 1e6, map.query * 1e6, peer.query / map.query];
    Some(times.map(rounded).into_iter().chain([format!("{:.0e}", peer.worst_difference)]).collect())
}

fn beside_point(map: &Figures) -> Option<Vec<String>> {
    let point = map.point_query?;
    Some([map.query * 1e6, point * 1e6, map.query / point].map(rounded).into())
}

fn waves(map: &Figures) -> Option<Vec<String>> {
    let percent = |share: f64| format!("{:.2}", share * 100.0);
    let cells = map
        .waves
        .iter()
        .flat_map(|wave| [rounded(wave.query * 1e6), percent(wave.mean_excess), percent(wave.worst_excess)]);
    Some(cells.collect())
}
