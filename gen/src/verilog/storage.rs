//! The list of every register and memory in a design, by which a testbench sees the whole circuit's state.

use serde::{Deserialize, Serialize};

use super::design::{Design, Module, ModuleId, Primitive};
use super::expr::NetId;

/// The name of a memory's array in the Verilog.
pub const WORDS: &str = "words";

/// One instance of a register, or of a memory that is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Storage {
    /// The name of the module that declares it.
    pub module: String,
    /// The path of that module's instance from the top module, with dots between the levels.
    pub instance: String,
    /// Its name in the Verilog. The array of a memory is always called [`WORDS`].
    pub name: String,
    /// The width of one word, in bits.
    pub width: usize,
    /// How many words it has. A register has one.
    pub depth: usize,
    /// Whether its contents matter from one frame to the next.
    pub purpose: Purpose,
}

/// What the design says of a register's or a memory's contents between two frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// The design says nothing, so the contents are taken to matter although the model does not have them.
    Undeclared,
    /// The contents do not matter once a frame is over.
    Scratch,
    /// The words of a queue. Only those between its [`ends`](Storage::ends) matter, wherever they lie.
    Queue,
    /// A queue's head or its tail.
    QueueEnd,
    /// The contents are part of the design's state, and the model has them under this name.
    State(String),
}

/// A register or a memory as it is found, before the passes rename and prune it.
pub struct Declared {
    pub path: Vec<String>,
    pub module: ModuleId,
    /// The register's net, or `None` if the module itself is a memory.
    pub register: Option<NetId>,
    pub purpose: Purpose,
}

impl Storage {
    /// Whether two copies of the circuit can differ in this between frames, and still behave alike.
    pub fn is_free(&self) -> bool {
        matches!(self.purpose, Purpose::Scratch | Purpose::QueueEnd)
    }

    /// Its full path from the top module: the instance, a dot, and the name.
    pub fn path(&self) -> String {
        format!("{}.{}", self.instance, self.name)
    }

    /// If this is the memory of a queue, returns the paths of the queue's head and tail registers.
    pub fn ends(&self) -> Option<[String; 2]> {
        let (queue, _) = self.instance.rsplit_once('.').filter(|_| self.purpose == Purpose::Queue)?;
        Some(["head", "tail"].map(|end| format!("{queue}.{end}")))
    }
}

pub fn list(design: &Design) -> Vec<Storage> {
    let kept = design.declared.iter().filter(|it| has_instance(design, &it.path));
    let mut all = Vec::from_iter(kept.flat_map(|it| describe(&design.modules[it.module], it)));
    let ends = Vec::from_iter(all.iter().filter_map(Storage::ends).flatten());
    all.iter_mut().filter(|it| ends.contains(&it.path())).for_each(|end| end.purpose = Purpose::QueueEnd);
    all
}

fn has_instance(design: &Design, path: &[String]) -> bool {
    let child = |module: &Module, name: &String| {
        module.instances.iter().find(|it| it.name == *name).map(|it| &design.modules[it.module])
    };
    path.iter().try_fold(design.top(), child).is_some()
}

fn describe(module: &Module, Declared { path, register, purpose, .. }: &Declared) -> Vec<Storage> {
    let storage = |name: &str, width, depth, purpose: &Purpose| Storage {
        module: module.name.clone(),
        instance: path.join("."),
        name: name.to_owned(),
        width,
        depth,
        purpose: purpose.clone(),
    };
    let Some(Primitive::Memory(memory)) = &module.primitive else {
        let nets = register.iter().map(|id| &module.nets[*id]).filter(|net| net.live);
        return nets.map(|net| storage(&net.name, net.width, 1, purpose)).collect();
    };
    let data = &module.nets[memory.read.data];
    // The model has a memory's words, but not its read register, so that register never counts as state.
    let of_data = if matches!(purpose, Purpose::Scratch | Purpose::Queue) {
        &Purpose::Scratch
    } else {
        &Purpose::Undeclared
    };
    let words = memory.write.iter().map(|_| storage(WORDS, data.width, memory.depth, purpose));
    words.chain([storage(&data.name, data.width, 1, of_data)]).collect()
}
