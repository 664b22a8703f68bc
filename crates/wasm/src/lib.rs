//! The core as a WebAssembly module. It only carries values across; pkg/ and web/core/ are its callers.

mod js;
#[cfg(target_family = "wasm")]
mod memory;
mod options;
mod picture;
mod session;
mod sink;
mod source;
mod tensors;
