//! Choosing one layout for many ops at once.
//!
//! A chain of reshapes and transposes proposes the form that would make it needless. The proposal spreads
//! through every op that it suits, and a minimum cut finds the ops that should take it up.

use super::cut::{Choice, Choices, FORBIDDEN};
use super::form::Form;
use super::passage::{Passage, passage};
use super::shuffle::{Chain, Shuffle, is_port, is_shuffle};
use crate::prelude::*;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use stepdown_ir::OpId;

pub const RULES: &[Rule] = &[
    rule!(shorten_shuffle, Exact, "Any row of reshapes and transposes needs one transpose at most."),
    rule!(
        choose_layout,
        Rounding,
        "Connected ops take the layout that leaves the fewest bytes to transpose, and the fewest reshapes."
    ),
];

/// Bounds the work for one proposal. A larger region is improved part by part.
const MAX_MEMBERS: usize = 256;
/// A proposal that only spares reshapes would otherwise run along a whole residual stream, for nothing.
const MAX_RESHAPED: usize = 16;
/// Every kernel takes this many axes.
const SAFE_RANK: usize = 4;

fn shorten_shuffle(graph: View, last: Node) -> Outcome {
    let chain = Chain::ending_in(last).matched()?;
    // A chain before it has other users and stays, but starting from its input may be cheaper.
    let earlier = graph.producer(chain.input).and_then(Chain::ending_in);
    let longer = earlier.and_then(|earlier| Some((earlier.input, earlier.shuffle.then(&chain.shuffle)?)));
    let is_cheaper = |(input, shuffle): &(Value, Shuffle)| {
        shuffle.cost(is_port(graph, *input) || is_port(graph, chain.output())) < chain.cost
    };
    let (input, shuffle) =
        longer.into_iter().chain([(chain.input, chain.shuffle.clone())]).find(is_cheaper).matched()?;
    let edit = Edit::at(last);
    edit.replace(shuffle.apply(edit.of(input)))
}

fn choose_layout(graph: View, last: Node) -> Outcome {
    let chain = Chain::ending_in(last).matched()?;
    for (value, shuffle) in [(chain.output(), chain.shuffle.clone()), (chain.input, chain.shuffle.inverse())]
    {
        let mut forms: Vec<Form> = Form::undoing(&shuffle).into_iter().collect();
        if shuffle.transposes() {
            forms.extend([false, true].into_iter().filter_map(|splits| Form::ordering(&shuffle, splits)));
        }
        forms.dedup();
        for form in forms {
            let proposal = Proposal::spread(graph, value, form);
            let taken = if proposal.ops.is_empty() { BTreeSet::new() } else { proposal.cheapest() };
            if proposal.ops.keys().any(|&id| taken.contains(&End::Op(id))) {
                return proposal.carry_out(&Edit::at(last), &taken);
            }
        }
    }
    Err(Skip::NoMatch)
}

/// What gives or takes a value, and so chooses between its two forms.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Op(OpId),
    /// The start and the end of the chain that ends in this op.
    Start(OpId),
    Finish(OpId),
}

struct Member<'g> {
    node: Node<'g>,
    passage: Passage,
    form: Form,
}

/// A value that has a second form.
struct Tie {
    shuffle: Shuffle,
    giver: Option<End>,
    /// One for each use.
    takers: Vec<End>,
}

struct Proposal<'g> {
    graph: View<'g>,
    ties: BTreeMap<Value, Tie>,
    /// The values that a member takes or gives as they are.
    plain: BTreeSet<Value>,
    ops: BTreeMap<OpId, Member<'g>>,
    chains: BTreeMap<OpId, Chain<'g>>,
    pending: VecDeque<(Value, Form)>,
}

impl<'g> Proposal<'g> {
    fn spread(graph: View<'g>, seed: Value, form: Form) -> Proposal<'g> {
        let (ties, plain, ops, chains, pending) = Default::default();
        let mut proposal = Proposal { graph, ties, plain, ops, chains, pending };
        let transposes = proposal.tie(seed, form).is_some_and(|tie| tie.shuffle.transposes());
        let most = if transposes { MAX_MEMBERS } else { MAX_RESHAPED };
        while let Some((value, form)) = proposal.pending.pop_front() {
            let few = graph.use_count(value) <= MAX_MEMBERS;
            for node in
                graph.producer(value).into_iter().chain(few.then(|| graph.users(value)).into_iter().flatten())
            {
                if is_shuffle(node) {
                    proposal.cross(node, value);
                } else if proposal.ops.len() < most && !proposal.ops.contains_key(&node.id) {
                    proposal.enter(node, value, &form);
                }
            }
        }
        proposal
    }

    /// Gives `value` a second form, unless it has one or this is none.
    fn tie(&mut self, value: Value, form: Form) -> Option<&mut Tie> {
        let shuffle = form.shuffle(self.graph.ty(value).dims())?;
        self.tie_by(value, form, shuffle)
    }

    fn tie_by(&mut self, value: Value, form: Form, shuffle: Shuffle) -> Option<&mut Tie> {
        if !self.ties.contains_key(&value) {
            (!shuffle.is_identity() && !self.plain.contains(&value)).then_some(())?;
            self.graph.constant(value).is_none().then_some(())?;
            self.ties.insert(value, Tie { shuffle, giver: None, takers: Vec::new() });
            self.pending.push_back((value, form));
        }
        self.ties.get_mut(&value)
    }

    /// Takes in `node`, which gives or takes `value`, if `form` suits it and its other neighbours.
    fn enter(&mut self, node: Node<'g>, value: Value, form: &Form) -> Option<()> {
        let (graph, passage) = (self.graph, passage(node)?);
        let rank = node.ty().rank();
        let is_whole = |(index, axes): &(usize, Axes)| node.operand(*index) == value && axes.len() == rank;
        (node.result() == value || passage.operands.iter().any(is_whole)).then_some(())?;
        (form.rank() <= rank.max(SAFE_RANK) && form.suits(node, &passage)).then_some(())?;
        let operands =
            passage.operands.iter().map(|(index, axes)| (node.operand(*index), form.of_operand(axes)));
        let forms: Vec<(Value, Form)> =
            std::iter::once((node.result(), form.clone())).chain(operands).collect();
        let (mut shuffles, mut firsts) = (Vec::<Shuffle>::new(), rustc_hash::FxHashMap::default());
        for (value, form) in &forms {
            let shuffle = form.shuffle(graph.ty(*value).dims())?;
            let agrees = self.ties.get(value).is_none_or(|tie| tie.shuffle == shuffle)
                && (shuffle.is_identity() || !self.plain.contains(value));
            let earlier = shuffles.get(*firsts.entry(*value).or_insert(shuffles.len()));
            (agrees && earlier.is_none_or(|earlier| *earlier == shuffle)).then_some(())?;
            shuffles.push(shuffle);
        }
        for (index, ((value, form), shuffle)) in forms.into_iter().zip(shuffles).enumerate() {
            match self.tie_by(value, form, shuffle) {
                Some(tie) if index == 0 => tie.giver = Some(End::Op(node.id)),
                Some(tie) => tie.takers.push(End::Op(node.id)),
                None => self.plain.extend(graph.constant(value).is_none().then_some(value)),
            }
        }
        self.ops.insert(node.id, Member { node, passage, form: form.clone() });
        Some(())
    }

    /// Takes in the chain around `node`, and proposes for its far end the order that `value` now has.
    fn cross(&mut self, node: Node<'g>, value: Value) -> Option<()> {
        let chain = Chain::around(node)?;
        let (id, tie) = (chain.last.id, self.ties.get_mut(&value)?);
        let (far, shuffle) = if value == chain.input {
            tie.takers.push(End::Start(id));
            (chain.output(), chain.shuffle.clone())
        } else {
            tie.giver = Some(End::Finish(id));
            (chain.input, chain.shuffle.inverse())
        };
        self.chains.insert(id, chain);
        (self.chains.len() < MAX_MEMBERS && !self.ties.contains_key(&far)).then_some(())?;
        let onward = self.ties[&value].shuffle.inverse().then(&shuffle).filter(Shuffle::transposes);
        self.tie(far, Form::ordering(&onward?, false)?).map(drop)
    }

    /// What a chain becomes when its start, its end or both take their second form.
    fn changed(&self, chain: &Chain, start: bool, finish: bool) -> Option<Shuffle> {
        let mut shuffle = chain.shuffle.clone();
        if start {
            shuffle = self.ties.get(&chain.input)?.shuffle.inverse().then(&shuffle)?;
        }
        if finish { shuffle.then(&self.ties.get(&chain.output())?.shuffle) } else { Some(shuffle) }
    }

    /// The ends that should take the second form.
    fn cheapest(&self) -> BTreeSet<End> {
        let (graph, mut choices, mut ends) = (self.graph, Choices::new(), BTreeMap::<End, Choice>::new());
        for (&value, tie) in &self.ties {
            let mut choice = |end: End| *ends.entry(end).or_insert_with(|| choices.add());
            let giver = tie.giver.map(&mut choice);
            let mut takers: Vec<Choice> = tie.takers.iter().copied().map(choice).collect();
            takers.extend((graph.use_count(value) > takers.len()).then_some(choices.no));
            let is_at_boundary = is_port(graph, value);
            let costs = [&tie.shuffle, &tie.shuffle.inverse()].map(|shuffle| shuffle.cost(is_at_boundary));
            choices.disagreement(giver.unwrap_or(choices.no), &takers, costs);
        }
        for (&id, chain) in &self.chains {
            let ports = [chain.input, chain.output()].map(|value| is_port(graph, value));
            let cost = |start: bool, finish: bool| {
                let is_at_boundary = !start && ports[0] || !finish && ports[1];
                self.changed(chain, start, finish).map_or(FORBIDDEN, |shuffle| shuffle.cost(is_at_boundary))
            };
            let [start, finish] =
                [End::Start(id), End::Finish(id)].map(|end| *ends.get(&end).unwrap_or(&choices.no));
            let costs = [[chain.cost, cost(false, true)], [cost(true, false), cost(true, true)]];
            choices.pair(start, finish, costs);
        }
        let taken = BTreeSet::from_iter(choices.cheapest());
        ends.into_iter().filter(|(_, choice)| taken.contains(choice)).map(|(end, _)| end).collect()
    }

    fn carry_out(&self, edit: &'g Edit<'g>, taken: &BTreeSet<End>) -> Outcome {
        let is_taken = |end: End| taken.contains(&end);
        let ops = self.ops.values().filter(|op| is_taken(End::Op(op.node.id)));
        let mut inputs: BTreeMap<Value, Vec<Value>> =
            ops.map(|op| (op.node.result(), op.node.operands())).collect();
        let is_changed = |id: OpId| is_taken(End::Start(id)) || is_taken(End::Finish(id));
        let chains = self.chains.values().filter(|chain| is_changed(chain.last.id));
        inputs.extend(chains.map(|chain| (chain.output(), vec![chain.input])));

        let mut built = Built { edit, first: BTreeMap::new(), second: BTreeMap::new() };
        for value in producers_first(&inputs) {
            let id = self.graph.producer(value).matched()?.id;
            if let Some(Member { node, passage, form }) = self.ops.get(&id) {
                let mut operands: Vec<Val> = node.inputs().map(|input| built.first(input)).collect();
                for (index, axes) in &passage.operands {
                    let input = node.operand(*index);
                    let shuffle = form.of_operand(axes).shuffle(self.graph.ty(input).dims()).matched()?;
                    operands[*index] = built.second(input, &shuffle);
                    let is_stored =
                        self.graph.constant(input).is_none() || operands[*index].weight().is_some();
                    require!(is_stored, "a constant would have to be rearranged at run time");
                }
                let result = form.rebuild(*node, passage, operands);
                built.give(value, result, self.ties.get(&value));
            } else {
                let (chain, start, finish) =
                    (&self.chains[&id], is_taken(End::Start(id)), is_taken(End::Finish(id)));
                edit.locate_at(chain.last);
                let input = match start {
                    true => built.second(chain.input, &self.ties[&chain.input].shuffle),
                    false => built.first(chain.input),
                };
                let result = self.changed(chain, start, finish).matched()?.apply(input);
                built.give(value, result, self.ties.get(&value).filter(|_| finish));
            }
        }
        // A value is replaced if anything that stays still reads it.
        let mut uses: BTreeMap<Value, usize> = BTreeMap::new();
        inputs.values().flatten().for_each(|&input| *uses.entry(input).or_default() += 1);
        let is_read = |value: &Value| self.graph.use_count(*value) > uses.get(value).copied().unwrap_or(0);
        edit.replace_values(&Vec::from_iter(built.first.into_iter().filter(|(value, _)| is_read(value))))
    }
}

/// The successors of values, in both forms. What is built and never read falls away.
struct Built<'e> {
    edit: &'e Edit<'e>,
    first: BTreeMap<Value, Val<'e>>,
    second: BTreeMap<Value, Val<'e>>,
}

impl<'e> Built<'e> {
    fn first(&self, value: Value) -> Val<'e> {
        self.first.get(&value).copied().unwrap_or(self.edit.of(value))
    }

    fn second(&mut self, value: Value, shuffle: &Shuffle) -> Val<'e> {
        let first = self.first(value);
        // Each user may want a constant in a form of its own.
        if first.weight().is_some() || shuffle.is_identity() {
            return shuffle.apply(first);
        }
        *self.second.entry(value).or_insert_with(|| shuffle.apply(first))
    }

    /// Notes the successor of `value`, which is in the second form if there is a `tie`.
    fn give(&mut self, value: Value, result: Val<'e>, tie: Option<&Tie>) {
        self.second.extend(tie.map(|_| (value, result)));
        self.first.insert(value, tie.map_or(result, |tie| tie.shuffle.inverse().apply(result)));
    }
}
