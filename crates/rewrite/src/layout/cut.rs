//! The cheapest answer to many yes-or-no questions whose costs depend on each other: a minimum cut.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Bfs, EdgeRef};

/// More than any set of real costs, and safe to add up.
pub const FORBIDDEN: u64 = 1 << 48;

pub type Choice = NodeIndex;

/// The choices on the source's side of the cut are answered with yes.
pub struct Choices {
    network: DiGraph<(), u64>,
    yes: Choice,
    /// A choice that is always answered with no.
    pub no: Choice,
}

impl Choices {
    pub fn new() -> Choices {
        let mut network = DiGraph::new();
        Choices { yes: network.add_node(()), no: network.add_node(()), network }
    }

    pub fn add(&mut self) -> Choice {
        self.network.add_node(())
    }

    /// Charges `cost` if `taken` is answered with yes and `left` with no.
    fn charge(&mut self, taken: Choice, left: Choice, cost: u64) {
        if cost > 0 && taken != left && taken != self.no {
            self.network.add_edge(taken, left, cost);
        }
    }

    /// What a yes costs more than a no.
    fn price(&mut self, choice: Choice, extra: i64) {
        let (taken, left) = if extra > 0 { (choice, self.no) } else { (self.yes, choice) };
        if choice != self.no {
            self.charge(taken, left, extra.unsigned_abs());
        }
    }

    /// Charges `costs[a][b]`, where 1 is yes. If agreeing costs more than differing, the latter is overrated.
    pub fn pair(&mut self, a: Choice, b: Choice, costs: [[u64; 2]; 2]) {
        let [[neither, only_b], [only_a, both]] = costs.map(|row| row.map(|cost| cost as i64));
        if a == self.no || b == self.no {
            self.price(a, only_a - neither);
            return self.price(b, only_b - neither);
        }
        self.price(a, only_a - neither);
        self.price(b, both - only_a);
        self.charge(b, a, (only_b + only_a - neither - both).max(0) as u64);
    }

    /// Charges `costs[0]` once if `one` is no and any of `others` yes, and `costs[1]` once for the reverse.
    pub fn disagreement(&mut self, one: Choice, others: &[Choice], costs: [u64; 2]) {
        let (any_yes, all_yes) = (self.add(), self.add());
        self.charge(any_yes, one, costs[0]);
        self.charge(one, all_yes, costs[1]);
        for &other in others {
            self.charge(other, any_yes, FORBIDDEN);
            self.charge(all_yes, other, FORBIDDEN);
        }
    }

    /// The fewest choices to answer with yes for the least cost. None, unless that beats answering no to all.
    pub fn cheapest(self) -> Vec<Choice> {
        let flows = petgraph::algo::dinics(&self.network, self.yes, self.no).1;
        let mut residual = self.network.filter_map(|_, ()| Some(()), |_, _| None::<u64>);
        for (edge, flow) in self.network.edge_references().zip(flows) {
            let (from, to) = (edge.source(), edge.target());
            let open = [(from, to, edge.weight() - flow), (to, from, flow)];
            residual.extend_with_edges(open.into_iter().filter(|&(.., room)| room > 0));
        }
        let mut search = Bfs::new(&residual, self.yes);
        std::iter::from_fn(|| search.next(&residual)).skip(1).collect()
    }
}
