//! The scene for a place in the history, with its marks.

use crate::describe::{Place, Work};
use crate::mention::location;
use crate::{History, Ref};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use stepdown_ir::{Error, Node, Op, OpId, Region, Result, View};
use stepdown_layout::{Folding, Item, Scene, Side, Style, written_constant};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Split,
    Overlay,
    #[default]
    Model,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Heat {
    /// Of the step that made an op.
    Error,
    /// What quantization adds, as the request gives it.
    Own,
    Accumulated,
    Flops,
    Bytes,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PictureRequest {
    pub mode: Mode,
    pub from: usize,
    pub to: usize,
    /// What to show whole; if it does not exist at this step, the entry function.
    pub region: Option<u32>,
    /// An op to show, wherever it is.
    pub reveal: Option<Ref>,
    pub folding: Folding,
    pub heat: Option<Heat>,
    pub step_errors: Option<Vec<f32>>,
    pub op_noise: Option<Vec<(u32, f32)>>,
}

impl PictureRequest {
    /// None for a whole model.
    pub(crate) fn style(&self) -> Option<Style> {
        match self.mode {
            Mode::Split => Some(Style::SideBySide),
            Mode::Overlay => Some(Style::Overlaid),
            Mode::Model => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// It stops the conversion.
    pub blocked: bool,
    /// In a whole model: the step just taken made it.
    pub fresh: bool,
    pub revealed: bool,
    pub heat: f32,
}

pub struct Picture {
    pub scene: Scene,
    /// One per card.
    pub marks: Vec<Marks>,
    /// The regions around the one shown, outermost first.
    pub trail: Vec<Place>,
    pub functions: Vec<Place>,
}

const MAX_FUNCTIONS: usize = 1000;

impl<'g> History<'g> {
    /// `blocked` are the ops that a refusal names.
    pub fn picture(self, request: &PictureRequest, blocked: &[OpId]) -> Result<Picture> {
        let view = self.view(request.to);
        let (scene, subject, trail) = match request.style() {
            Some(style) => (
                Scene::of_change(&self.diff(request.from, request.to), &request.folding, style),
                None,
                Vec::new(),
            ),
            None => {
                let (region, subject) = self.subject(request)?;
                let reveal =
                    subject.and_then(|item| location(view, item)?.path.as_deref().map(str::to_owned));
                (
                    Scene::of_region(region, &Folding { reveal, ..request.folding.clone() }),
                    subject,
                    trail(region),
                )
            }
        };
        let mut marks = vec![Marks::default(); scene.graph.node_count()];
        let mut mark = |item, set: fn(&mut Marks)| {
            scene.card_of(Side::After, item).into_iter().for_each(|card| set(&mut marks[card.index()]));
        };
        subject.into_iter().for_each(|item| mark(item, |marks| marks.revealed = true));
        let outward = |id| std::iter::successors(Some(view.node(id)), |node| node.parent().owner());
        for node in blocked.iter().filter(|&&id| view.contains(id)).flat_map(|&id| outward(id)) {
            mark(shown_for(view, Item::Op(node.id)), |marks| marks.blocked = true);
        }
        for &id in self.fresh(request.to).iter().filter(|_| request.mode == Mode::Model) {
            mark(Item::Op(id), |marks| marks.fresh = true);
        }
        if let Some(heat) = request.heat {
            self.add_heat(heat, request, &scene, &mut marks);
        }
        let functions = view.functions().take(MAX_FUNCTIONS).map(Place::function).collect();
        Ok(Picture { scene, marks, trail, functions })
    }

    /// What a local rewrite at `step` added. The result is shown plain.
    fn fresh(self, step: usize) -> &'g [OpId] {
        let record = self.view(step).graph().steps().get(step.wrapping_sub(1));
        record
            .filter(|record| record.root.is_some() && step < self.last_step())
            .map_or(&[], |record| &record.added)
    }

    /// The region to show whole, and the item in it to open on.
    pub(crate) fn subject(self, request: &PictureRequest) -> Result<(Region<'g>, Option<Item>)> {
        let view = self.view(request.to);
        let asked =
            request.reveal.map(|at| self.find(at)).transpose()?.filter(|&(step, _)| step == request.to);
        if let Some((_, item)) = asked {
            let item = shown_for(view, item);
            return Ok(match item {
                Item::Op(id) => (view.node(id).parent(), Some(item)),
                Item::Param(value) => (view.region_of(value), Some(item)),
            });
        }
        let chosen = request.region.and_then(|id| {
            let end =
                view.nodes().find(|node| matches!(node.op, Op::Return(_)) && node.parent().id.0 == id)?;
            Some(end.parent())
        });
        let first = view.entries().first().copied().or_else(|| view.functions().next());
        let region = chosen.or(first.map(|function| view.region(function.region)));
        let region = region.ok_or_else(|| Error::input("the model has no function"))?;

        let record =
            view.graph().steps().get(request.to.wrapping_sub(1)).filter(|_| request.to < self.last_step());
        let successor = record.and_then(|record| record.replaced.first()).map(|&(_, new)| view.resolve(new));
        let successor = successor.filter(|&value| view.region_of(value).id == region.id);
        Ok((region, successor.map(|value| shown_for(view, Item::yielding(view, value)))))
    }

    fn add_heat(self, heat: Heat, request: &PictureRequest, scene: &Scene, marks: &mut [Marks]) {
        let noises: FxHashMap<u32, f32> = request.op_noise.iter().flatten().copied().collect();
        let noise = |node: Node| noises.get(&node.id.0).or_else(|| noises.get(&node.origin()?.0)).copied();
        // A card that is on both sides shows its later self.
        for (side, step) in [(Side::Before, request.from), (Side::After, request.to)] {
            let mut totals = vec![None::<f64>; marks.len()];
            for (item, card) in scene.members(side) {
                let Item::Op(id) = item else { continue };
                let (node, total) = (self.view(step).node(id), totals[card.index()].get_or_insert(0.0));
                let error = || request.step_errors.as_ref()?.get(node.created().checked_sub(1)?).copied();
                match heat {
                    Heat::Error => *total = total.max(error().unwrap_or(0.0).into()),
                    Heat::Own | Heat::Accumulated => *total = total.max(noise(node).unwrap_or(0.0).into()),
                    Heat::Flops => *total += Work::of(node).flops,
                    Heat::Bytes => *total += Work::of(node).bytes,
                }
            }
            for (marks, total) in marks.iter_mut().zip(totals) {
                marks.heat = total.map_or(marks.heat, |total| total as f32);
            }
        }
    }
}

/// A constant is written on its users, so the first of them stands for it.
fn shown_for(view: View, item: Item) -> Item {
    let user = |item: &Item| {
        let value =
            item.results(view).first().copied().filter(|&value| written_constant(view, value).is_some())?;
        Some(Item::Op(view.users(value).first()?.id))
    };
    std::iter::successors(Some(item), user).last().unwrap_or(item)
}

fn trail(region: Region) -> Vec<Place> {
    let outward = std::iter::successors(Some(region), |region| Some(region.owner()?.parent()));
    let place = |region: Region| match region.owner() {
        Some(owner) => Some(Place::region(owner, region)),
        None => region.view.functions().find(|function| function.region == region.id).map(Place::function),
    };
    let mut trail: Vec<Place> = outward.filter_map(place).collect();
    trail.reverse();
    trail
}
