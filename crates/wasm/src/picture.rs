//! A picture as flat arrays, which reach the page without a copy. web/graph/picture.ts reads them.

use crate::js::{object, to_js};
use js_sys::{Float32Array, Int32Array, Uint8Array};
use petgraph::visit::EdgeRef;
use serde::Serialize;
use stepdown_debugger::{Picture, item_code};
use stepdown_layout::Face;
use wasm_bindgen::JsValue;

#[derive(Serialize)]
struct Writing<'a> {
    #[serde(flatten)]
    face: &'a Face,
    scope: &'a Option<String>,
}

pub fn pack(Picture { scene, marks, trail, functions }: Picture) -> JsValue {
    let whole = |length: f64| length.round() as i32;
    let (mut cards, mut faces) = (Vec::new(), Vec::new());
    for (card, marks) in scene.graph.node_weights().zip(&marks) {
        serde_json::to_writer(&mut faces, &Writing { face: &card.face, scope: &card.scope })
            .expect("a face is plain data");
        let [above, below] = card.continues;
        let flags = [card.open, card.changed, above, below, marks.blocked, marks.fresh, marks.revealed];
        let flags = flags.iter().rfold(0, |bits, &flag| bits << 1 | i32::from(flag)) << 2
            | i32::from(card.sides.bits());
        let [before, after] = card.items.map(|item| item.map_or(-1, |item| item_code(item) as i32));
        cards.extend([card.corner, card.size].as_flattened().iter().copied().map(whole));
        cards.extend([flags, before, after, faces.len() as i32]);
    }
    let (mut wires, mut points) = (Vec::new(), Vec::new());
    for wire in scene.graph.edge_references() {
        let route = &wire.weight().route;
        points.extend(route.as_flattened().iter().copied().map(whole));
        let (top, bottom) = route
            .iter()
            .fold((i32::MAX, 0), |(top, bottom), &[_, y]| (top.min(whole(y)), bottom.max(whole(y))));
        let [from, to] = [wire.source(), wire.target()].map(|card| card.index() as i32);
        let operand = wire.weight().operand.map_or(-1, |index| index as i32);
        wires.extend([
            from,
            to,
            wire.weight().sides.bits().into(),
            operand,
            top,
            bottom,
            points.len() as i32,
        ]);
    }
    let heat: Vec<f32> = marks.iter().map(|marks| marks.heat).collect();
    object([
        ("width", scene.size[0].into()),
        ("height", scene.size[1].into()),
        ("trail", to_js(&trail)),
        ("functions", to_js(&functions)),
        ("cards", Int32Array::from(&cards[..]).into()),
        ("wires", Int32Array::from(&wires[..]).into()),
        ("points", Int32Array::from(&points[..]).into()),
        ("faces", Uint8Array::from(&faces[..]).into()),
        ("heat", Float32Array::from(&heat[..]).into()),
    ])
}
