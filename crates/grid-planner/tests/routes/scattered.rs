//! A field with too many tangents for hub labels, and the choice of whether to prepare it.

use grid_planner::{Field, Frame, Method, PlanError, Planner, Point, Raster, WaveCosts};

const SIDE: usize = 160;

/// Numbers that look random.
fn mixed(number: usize) -> usize {
    let once = (number as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((once ^ once >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as usize
}

/// It has pockets, touching corners and places that are walled in.
fn specks() -> Field {
    let raster = Raster::from_fn(SIDE, SIDE, |cell| mixed(cell.row * SIDE + cell.column) % 100 < 28);
    Field::from_raster(&raster.unwrap(), Frame::IDENTITY).unwrap()
}

fn free_places(field: &Field, count: usize) -> Vec<Point> {
    let along = |number: usize| (mixed(number) % (10 * SIDE)) as f64 / 10.0 + 0.03;
    let places = (1_000_000..).step_by(2).map(|number| Point::new(along(number), along(number + 1)));
    places.filter(|&place| field.clearance(place) > 0.3).take(count).collect()
}

#[test]
fn routes_and_tables_are_the_same_prepared_or_not() {
    let field = specks();
    let (places, mut walled_in) = (free_places(&field, 110), 0);
    for radius in [0.0, 0.3] {
        let [lazy, mut prepared] = [(); 2].map(|()| Planner::new(&field, radius).unwrap());
        prepared.prepare();
        // The first rows of the larger table are Dijkstra's, and the others are aimed.
        let tables = [lazy.distances(&places[..12]).unwrap(), prepared.distances(&places).unwrap()];
        for (i, j) in (0..12).flat_map(|i| (0..i).map(move |j| (i, j))) {
            let [expected, route] = [&lazy, &prepared].map(|planner| planner.route(places[i], places[j]));
            let Ok(expected) = expected else {
                assert_eq!(route, Err(PlanError::NoRoute { stop: 0 }));
                assert!(tables.iter().all(|table| table.between(i, j).is_none()));
                walled_in += 1;
                continue;
            };
            let route = route.unwrap();
            for length in [route.length(), tables[0].between(i, j).unwrap(), tables[1].between(i, j).unwrap()]
            {
                assert!(
                    (length - expected.length()).abs() < 1e-3,
                    "{i} to {j}: {length} for {}",
                    expected.length()
                );
            }
            assert!(route.points(0.001).iter().all(|&point| field.clearance(point) > radius - 0.002));
        }
    }
    assert!(walled_in < 60);
}

#[test]
fn preparing_pays_for_many_long_trips_but_not_for_few_or_for_short_ones() {
    let field = specks();
    let places = free_places(&field, 400);
    let long: Vec<_> = places.chunks(2).map(|ends| [ends[0], ends[1]]).collect();
    let short: Vec<_> =
        places[..200].iter().map(|&place| [place, Point::new(place.x + 0.01, place.y)]).collect();
    let planner = || Planner::new(&field, 0.0).unwrap();
    let pays = |planner: Planner, trips: &[[Point; 2]]| planner.pays_to_prepare(trips.iter().copied());
    assert!(pays(planner(), &long));
    assert!(!pays(planner(), &long[..8]) && !pays(planner(), &short));
    assert!(!pays(planner().with_method(Method::Wave(WaveCosts::Metric)), &long));
}
