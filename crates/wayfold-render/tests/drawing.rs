//! Drawings, as read back from their files.

use tiny_skia::Pixmap;
use wayfold_geom::{Bounds, Point, Vector};
use wayfold_map::{Field, Frame, Obstacle, Polygon, Raster};
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text, Viewport, YAxis};

const BLACK: Color = Color::hex(0);

fn area(left: f64, top: f64, right: f64, bottom: f64) -> Bounds {
    Bounds { min: Point::new(left, top), max: Point::new(right, bottom) }
}

fn dark_pixels(drawing: &Drawing) -> Vec<Point> {
    let pixels = Pixmap::decode_png(&drawing.png()).unwrap();
    let all = (0..pixels.height()).flat_map(|y| (0..pixels.width()).map(move |x| (x, y)));
    all.filter(|&(x, y)| pixels.pixel(x, y).unwrap().red() < 128)
        .map(|(x, y)| Point::new(x.into(), y.into()))
        .collect()
}

fn map(field: &Field, world: Bounds, side: u32, y_axis: YAxis) -> Drawing {
    let mut drawing = Drawing::new(side, side);
    let view = Viewport::fit(world, drawing.bounds(), y_axis);
    drawing.draw(view.obstacles(field), Style::fill(BLACK));
    drawing
}

#[test]
fn an_obstacle_lands_on_the_same_pixels_however_far_from_the_origin() {
    for origin in [Point::origin(), Point::new(500_000.0, 5_000_000.0)] {
        let at = |x, y| origin + Vector::new(x, y);
        let field =
            Field::builder().obstacle(Obstacle::rectangle(at(0.1, 0.1), at(0.3, 0.2))).build().unwrap();
        let dark = |y_axis| dark_pixels(&map(&field, Bounds::around([origin, at(1.0, 1.0)]), 100, y_axis));
        assert_eq!(Bounds::around(dark(YAxis::Up)), area(10.0, 80.0, 29.0, 89.0));
        assert_eq!(Bounds::around(dark(YAxis::Down)), area(10.0, 10.0, 29.0, 19.0));
    }
}

#[test]
fn all_outside_a_bounded_field_is_blocked_and_a_courtyard_is_free() {
    let ring = |low, high| area(low, low, high, high).corners().to_vec();
    let building = Polygon { outline: ring(30.0, 70.0), holes: vec![ring(40.0, 60.0)] };
    let open = Field::builder().obstacle(Obstacle::Polygon(building));
    let fenced = open.clone().boundary([Polygon::new(ring(10.0, 90.0))]);
    let dark = [open, fenced].map(|builder| {
        dark_pixels(&map(&builder.build().unwrap(), area(0.0, 0.0, 100.0, 100.0), 100, YAxis::Up)).len()
    });
    assert_eq!(dark, [40 * 40 - 20 * 20, 40 * 40 - 20 * 20 + 100 * 100 - 80 * 80]);
}

#[test]
fn a_close_view_of_a_huge_obstacle_keeps_its_edge_in_place() {
    let corners = [(-4e5, -4e5), (4e5, 4e5), (4e5, -4e5)].map(|(x, y)| Point::new(x, y));
    let field = Field::builder().obstacle(Obstacle::polygon(corners)).build().unwrap();
    let drawing = map(&field, area(0.0, 0.0, 1.0, 1.0), 100, YAxis::Down);
    let dark = dark_pixels(&drawing);
    assert!(dark.iter().all(|pixel| pixel.x >= pixel.y) && dark.len() >= 99 * 50);
    assert!(!drawing.svg().contains("4000"));
}

#[test]
fn a_quarter_of_a_million_corners_take_a_few_bytes_each() {
    let raster = Raster::from_fn(750, 750, |cell| cell.column % 3 == 1 && cell.row % 3 == 1).unwrap();
    let field = Field::from_raster(&raster, Frame::IDENTITY).unwrap();
    assert!(field.walls().len() >= 250_000);
    let drawing = map(&field, field.bounds(), 1500, YAxis::Down);
    assert!(drawing.svg().len() < 1_500_000);
    assert_eq!(dark_pixels(&drawing).len(), 250 * 250 * 4);
}

#[test]
fn a_window_clips_only_what_is_drawn_within_it() {
    let mut drawing = Drawing::new(100, 100);
    drawing.within(area(20.0, 30.0, 60.0, 70.0), |drawing| {
        drawing.draw(Shape::line([Point::new(-1e9, 50.0), Point::new(1e9, 50.0)]), Style::stroke(BLACK, 4.0));
    });
    assert_eq!(Bounds::around(dark_pixels(&drawing)), area(20.0, 48.0, 59.0, 51.0));
    drawing.draw(Shape::rectangle(area(0.0, 0.0, 5.0, 5.0)), Style::fill(BLACK));
    assert_eq!(dark_pixels(&drawing).len(), 40 * 4 + 25);
    assert!(drawing.svg().contains(r#"<svg x="20" y="30" width="40" height="40" viewBox="20 30 40 40">"#));
}

#[test]
fn text_is_painted_within_the_box_that_it_claims() {
    for align in [Align::Left, Align::Center, Align::Right] {
        let text = Text::new("Склад 12", Point::new(200.0, 50.0), 30.0, BLACK).aligned(align);
        let (claimed, mut drawing) = (text.bounds(), Drawing::new(400, 100));
        drawing.write(text);
        let painted = Bounds::around(dark_pixels(&drawing));
        assert_eq!(claimed.union(&painted), claimed);
        assert!(painted.size().x > 0.9 * claimed.size().x);
    }
}

fn svg_text(text: Text) -> String {
    let mut drawing = Drawing::new(400, 100);
    drawing.write(text);
    let svg = drawing.svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    document.descendants().find(|node| node.has_tag_name("text")).unwrap().text().unwrap().to_owned()
}

#[test]
fn markup_and_control_characters_stay_text() {
    let text = Text::new("</text><b a=\"&amp;\">]]>\0\n\u{1b}\u{ffff}地", Point::origin(), 10.0, BLACK);
    assert_eq!(svg_text(text), r#"</text><b a="&amp;">]]>\u{0}\n\u{1b}\u{ffff}地"#);
}

#[test]
fn a_long_text_keeps_its_end() {
    let text =
        Text::new(&format!("{}depot.yaml", "ä/".repeat(99)), Point::origin(), 10.0, BLACK).shortened(90.0);
    assert!((80.0..=90.0).contains(&text.bounds().size().x));
    let shown = svg_text(text);
    assert!(shown.starts_with('…') && shown.ends_with("/depot.yaml"), "{shown}");
}

#[test]
fn what_is_not_a_number_is_left_out() {
    let (nowhere, style) = (Point::new(f64::NAN, f64::INFINITY), Style::stroke(BLACK, 2.0));
    let mut drawing = Drawing::new(0, 10);
    drawing.draw(Shape::line([nowhere, Point::origin()]), style);
    drawing.draw(Shape::Circle { center: Point::origin(), radius: f64::NAN }, style);
    drawing.write(Text::new("lost", nowhere, 10.0, BLACK));
    assert_eq!(drawing.svg(), Drawing::new(1, 10).svg());
    assert_eq!(dark_pixels(&drawing), []);
}
