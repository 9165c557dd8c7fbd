use mobile_nav::paper::{PaperNavigator, Stride};
use wayfold_control::Sensor;
use wayfold_geom::{Point, Pose};
use wayfold_map::Obstacle;
use wayfold_sim::{Episode, Scene, Status, run, worlds};

fn past_a_pillar(sensor: Sensor, stride: Stride) -> Episode {
    let mut scene = Scene::new(worlds::rover(sensor), Pose::default(), Some(Point::new(8.0, 0.0)));
    scene.obstacles.push(Obstacle::Disc { center: Point::new(4.0, -0.45), radius: 0.3 });
    run(&scene, &mut PaperNavigator::new(scene.rig.clone()).with_stride(stride))
}

#[test]
fn a_lidar_stands_in_for_the_eight_sonars() {
    let [sonar, lidar] =
        [worlds::eight_sonars(), worlds::ring()].map(|sensor| past_a_pillar(sensor, Stride::Constant(0.2)));
    assert_eq!([sonar.status, lidar.status], [Status::Reached; 2]);
    assert!((sonar.metrics.length - lidar.metrics.length).abs() < 0.05);
}

#[test]
fn the_first_subgoal_lies_a_stride_ahead() {
    let firing_range = 0.254f64.hypot(0.215) + 0.55;
    for (stride, length) in [(Stride::Constant(0.7), 0.7), (Stride::RangePlus(0.25), firing_range + 0.25)] {
        let subgoal = past_a_pillar(worlds::eight_sonars(), stride).steps[0].subgoal().unwrap();
        assert!((subgoal - Point::new(length, 0.0)).norm() < 1e-9);
    }
}
