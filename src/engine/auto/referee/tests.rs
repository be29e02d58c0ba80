//! Pretend jobs, in which no clock runs.

use super::*;

struct Job<'a> {
    start: Kind,
    generations: f64,
    /// By engine, generation, and how many generations that engine has run since it took over.
    rate: &'a dyn Fn(Kind, f64, f64) -> f64,
    /// These two are by generation.
    size: &'a dyn Fn(f64) -> Size,
    population: &'a dyn Fn(f64) -> f64,
}

const USUAL: Job<'_> = Job {
    start: Kind::Cpu,
    generations: 2e5,
    rate: &|kind, _, _| match kind {
        Kind::Gpu => 200e3,
        Kind::Cpu => 20e3,
        Kind::HashLife => 2e3,
    },
    size: &|_| Size::of_tile_engine(6_000_000),
    population: &|_| 1e6,
};

impl Job<'_> {
    /// Gives its time and its last engine.
    fn run(&self, kinds: &[Kind]) -> (f64, Kind) {
        let (mut referee, mut kind) = (Referee::default(), self.start);
        let (mut done, mut taken_over) = (0.0, 0.0);
        loop {
            let rate = (self.rate)(kind, done, done - taken_over);
            let run = (referee.interval(kind) * rate).max(16.0).min(self.generations - done);
            done += run;
            if done >= self.generations {
                return (referee.elapsed + run / rate, kind);
            }
            let size = (self.size)(done);
            let seen = Observation {
                kind,
                seconds: run / rate,
                generations: run,
                generations_left: self.generations - done,
                population: referee.wants_population(size).then(|| (self.population)(done)),
            };
            let rivals = |_| kinds.iter().copied().filter(|&rival| rival != kind).collect();
            if let Some(next) = referee.review(&seen, || size, rivals) {
                referee.charge_hand_over(size.trial_cost(next) / 2.0);
                (kind, taken_over) = (next, done);
            }
        }
    }
}

const WITHOUT_GPU: &[Kind] = &[Kind::Cpu, Kind::HashLife];

#[test]
fn it_comes_close_to_the_best_engine_whichever_that_is() {
    for start in Kind::ALL {
        let (seconds, _) = Job { start, generations: 2e6, ..USUAL }.run(&Kind::ALL);
        assert!(seconds < 1.3 * 10.0, "from {start}: {seconds}");
        let rate = &|kind, _, _| if kind == Kind::Gpu { 5e3 } else { (USUAL.rate)(kind, 0.0, 0.0) };
        let (seconds, _) = Job { start, rate, ..USUAL }.run(&Kind::ALL);
        assert!(seconds < 1.3 * 10.0, "from {start} with a slow GPU: {seconds}");
    }
}

#[test]
fn no_time_is_lost_on_hashlife_while_a_large_soup_burns_down() {
    let population = &|generation: f64| 1e6 / generation.cbrt();
    let (burning, _) = Job { population, ..USUAL }.run(WITHOUT_GPU);
    let (level, _) = USUAL.run(WITHOUT_GPU);
    assert!(burning < 10.001 && level > 10.05, "{burning} and {level}");
}

#[test]
fn a_soup_that_settles_ends_in_hashlife() {
    let rate = &|kind, generation: f64, _| match kind {
        Kind::HashLife if generation > 50e3 => 100.0 * generation,
        Kind::HashLife => 2e3,
        _ => 20e3,
    };
    // It settles after 2.5 seconds on tiles.
    let (seconds, kind) = Job { generations: 1e12, rate, ..USUAL }.run(&Kind::ALL);
    assert!(kind == Kind::HashLife && seconds < 5.0 * 2.5, "{kind}, {seconds}");
}

#[test]
fn hashlife_is_left_to_learn_a_sparse_machine() {
    let rate = &|kind, _, own: f64| match kind {
        Kind::HashLife if own > 1000.0 => 1e9,
        Kind::HashLife => 50e3,
        _ => 500e3,
    };
    let size = &|_| {
        let mut size = Size::of_tile_engine(100_000);
        size.density = 100.0;
        size
    };
    // Learning it takes 20 ms.
    let job = Job { start: Kind::HashLife, generations: 3e6, rate, size, ..USUAL };
    let (seconds, _) = job.run(WITHOUT_GPU);
    assert!(seconds < 0.03, "{seconds}");
}

#[test]
fn a_space_filler_does_not_outgrow_its_chance_of_hashlife() {
    // Only its rim is awake, so a trial always costs more than the time so far.
    let rate = &|kind, generation: f64, _| match kind {
        Kind::HashLife => 1e9,
        _ => 1e9 / (generation + 1000.0),
    };
    let size =
        &|generation: f64| Size::of_tile_engine((0.3 * (generation + 1000.0).powi(2)) as u64);
    let (seconds, kind) = Job { generations: 3e6, rate, size, ..USUAL }.run(WITHOUT_GPU);
    assert!(kind == Kind::HashLife && seconds < 0.1, "{kind}, {seconds}");
}
