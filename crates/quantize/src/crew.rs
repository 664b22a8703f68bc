//! Running samples side by side. Results come in the samples' order, so the number of threads changes nothing.

use stepdown_eval::Runner;
use stepdown_ir::{Op, View};

/// A runner for each thread. One crew serves all runs, so that the weights it keeps stay within one limit.
pub struct Crew(Vec<Runner>);

impl Crew {
    pub fn for_model(view: View) -> Crew {
        /// Each thread keeps its own copy of the weights, and this many bytes of them are enough.
        const WEIGHTS: u64 = 512 << 20;
        const MOST_THREADS: usize = 8;
        let bytes = |op: &Op| if let Op::Constant(constant) = op { constant.value.byte_size() } else { 0 };
        let copies = WEIGHTS / view.nodes().map(|node| bytes(node.op)).fold(1, u64::saturating_add);
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        Crew((0..copies.clamp(1, cores as u64)).map(|_| Runner::default()).collect())
    }

    pub fn first(&mut self) -> &mut Runner {
        &mut self.0[0]
    }

    /// It works only one round ahead of what has been taken.
    pub fn map<I: Send, T: Send>(
        &mut self,
        mut items: impl Iterator<Item = I>,
        work: impl Fn(&mut Runner, I) -> T + Sync,
    ) -> impl Iterator<Item = T> {
        let round = move || {
            let mut jobs = self.0.iter_mut().zip(&mut items);
            let (runner, item) = jobs.next()?;
            if cfg!(target_family = "wasm") {
                return Some(vec![work(runner, item)]);
            }
            Some(std::thread::scope(|scope| {
                let spawn = |(runner, item)| {
                    let (thread, work) = (std::thread::Builder::new().stack_size(8 << 20), &work);
                    thread.spawn_scoped(scope, move || work(runner, item)).expect("a thread can be started")
                };
                let others: Vec<_> = jobs.map(spawn).collect();
                let mut results = vec![work(runner, item)];
                results.extend(others.into_iter().map(|thread| thread.join().expect("a run does not panic")));
                results
            }))
        };
        std::iter::from_fn(round).flatten()
    }
}
