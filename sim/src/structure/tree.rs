//! Verilator's syntax tree of the elaborated design.
//!
//! No one format serves every version: JSON came with 5.022, and XML has since gone. Both are read into the same nodes,
//! which keep the XML's words.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::Deserialize;
use serde_json::Value;

use super::front_end::{self, Rejection};
use super::text::pattern;
use crate::compile::{Files, as_argument};
use crate::tools::{ToolError, VERILATOR};

const FIRST_WITH_JSON: (u32, u32) = (5, 22);
const TREE: &str = "sandgate-tree";
/// The file in which Verilator lists the sources that the JSON's nodes refer to.
const META: &str = "sandgate-meta";
/// JSON keeps each kind of child under its own key. This is their order in XML, and any others follow.
const SLOTS: [&str; 20] = [
    "sentreep",
    "sensesp",
    "declsp",
    "fvarp",
    "condp",
    "exprp",
    "condsp",
    "filenamep",
    "memp",
    "fromp",
    "lsbp",
    "msbp",
    "bitp",
    "leftp",
    "lhsp",
    "rhsp",
    "thenp",
    "elsep",
    "thensp",
    "elsesp",
];

#[derive(Default)]
pub struct Node {
    pub kind: String,
    pub name: String,
    /// A variable's direction or "parameter", an instance's module, a module's name in its source, or an event's edge.
    pub detail: String,
    /// The key of the node's type, if it has a value.
    pub dtype: String,
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub children: Vec<Node>,
}

/// The size of a type.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    /// The bits in one word.
    pub width: u64,
    /// How many words an array has, and its lowest address.
    pub words: Option<(u64, i64)>,
    /// The indexes of a word's highest and lowest bits.
    pub range: (i64, i64),
}

impl Shape {
    pub fn bits(self) -> u64 {
        self.width * self.words.map_or(1, |(depth, _)| depth)
    }
}

pub struct Tree {
    /// The top module is the first.
    pub modules: Vec<Node>,
    /// The types, by their keys. A type's `detail` is its range, and its `dtype` the type that it is made from.
    types: HashMap<String, Node>,
    /// The path of each file, by the key that nodes have.
    files: HashMap<String, String>,
}

impl Node {
    /// The bits of a constant, lowest first, as `0`, `1`, `x` or `z`. Leading zeros are left out.
    pub fn levels(&self) -> Option<Vec<char>> {
        let digits = self.name.split_once('\'').filter(|_| self.kind == "const")?.1.trim_start_matches('s');
        let of_digit = |digit: char| {
            let value = digit.to_digit(16);
            (0..4).map(move |bit| value.map_or(digit, |value| if value >> bit & 1 == 1 { '1' } else { '0' }))
        };
        match digits.split_at_checked(1)? {
            ("b", bits) => Some(bits.chars().rev().collect()),
            ("h", digits) => Some(digits.chars().rev().flat_map(of_digit).collect()),
            _ => None,
        }
    }

    /// Returns a constant as a number. One of up to 32 bits is taken to be signed, as an `integer` is.
    pub fn number(&self) -> Option<i64> {
        let bits: String = self.levels()?.into_iter().rev().collect();
        let value = i64::from_str_radix(&bits, 2).ok()?;
        Some(u32::try_from(value).map_or(value, |value| value.cast_signed().into()))
    }

    /// A constant as a string.
    pub fn text(&self) -> Option<String> {
        match (self.kind.as_str(), self.name.trim_start_matches('\\').strip_prefix('"')) {
            ("const", Some(quoted)) => {
                let mut parts = quoted.trim_end_matches(['"', '\\']).split('\\');
                let mut bytes = Vec::from(parts.next()?);
                // Each byte beyond ASCII is a backslash and three octal digits.
                for part in parts {
                    let (digits, rest) = part.split_at_checked(3)?;
                    bytes.extend([u8::from_str_radix(digits, 8).ok()?].into_iter().chain(rest.bytes()));
                }
                String::from_utf8(bytes).ok()
            }
            ("cvtpackstring", _) => self.children.first()?.text(),
            _ => {
                let byte =
                    |bits: &[char]| bits.iter().rfold(0, |byte, bit| byte << 1 | u8::from(*bit == '1'));
                String::from_utf8(self.levels()?.chunks(8).rev().map(byte).filter(|it| *it != 0).collect())
                    .ok()
            }
        }
    }

    fn wrapping(kind: &str, children: Vec<Self>) -> Self {
        Self { kind: kind.to_owned(), children, ..Self::default() }
    }

    /// Makes an empty node at a `location`, which starts with the file's key, the line and the column.
    fn at(location: &str) -> Self {
        let mut parts = location.split([',', ':']);
        let file = parts.next().unwrap_or_default().to_owned();
        let mut number = || parts.next().and_then(|part| part.parse().ok()).unwrap_or(0);
        Self { file, line: number(), column: number(), ..Self::default() }
    }
}

impl Tree {
    /// Elaborates the `sources`, which are among the `files`, from the module `top` down. `are_v_files_plain` says that
    /// no .v file is SystemVerilog.
    pub fn of(
        files: &Files,
        sources: &[&str],
        top: &str,
        are_v_files_plain: bool,
    ) -> Result<Result<Self, Rejection>, ToolError> {
        let arguments = |format: &[&str]| {
            let flags = [
                "-Wno-fatal",
                "-Wno-lint",
                "-Werror-MODDUP",
                "-Werror-SELRANGE",
                if are_v_files_plain { "+1364-2005ext+v" } else { "+1800-2017ext+v" },
                "--no-timing",
                // This pass would add nets of its own, which messages would then name.
                "-fno-dfg",
                "--Mdir",
                ".",
                "--top-module",
                top,
            ];
            let flags = flags.iter().chain(format).map(|flag| (*flag).to_owned());
            Vec::from_iter(flags.chain(sources.iter().map(|source| as_argument(source))))
        };
        let tree = if VERILATOR.is_at_least(FIRST_WITH_JSON)? {
            let format = ["--json-only", "--json-only-output", TREE, "--json-only-meta-output", META];
            front_end::run(files, &arguments(&format), [TREE, META])?
                .map(|[tree, meta]| Self::from_json(&tree, &meta))
        } else {
            front_end::run(files, &arguments(&["--xml-only", "--xml-output", TREE]), [TREE])?
                .map(|[tree]| Self::from_xml(&tree))
        };
        tree.map_or_else(|rejection| Ok(Err(rejection)), |tree| tree.map(Ok))
    }

    pub fn file_of(&self, node: &Node) -> &str {
        self.files.get(&node.file).map_or("", |path| path.trim_start_matches("./"))
    }

    pub fn place(&self, node: &Node) -> String {
        format!("{}:{}", self.file_of(node), node.line)
    }

    pub fn shape(&self, node: &Node) -> Shape {
        self.types.get(&node.dtype).map_or(Shape::default(), |dtype| self.shape_of(dtype))
    }

    fn shape_of(&self, dtype: &Node) -> Shape {
        let bounds =
            |range: &Node| Some((range.children.first()?.number()?, range.children.last()?.number()?));
        let written =
            dtype.detail.split_once(':').and_then(|(a, b)| Some((a.parse().ok()?, b.parse().ok()?)));
        let (left, right): (i64, i64) = written.or_else(|| bounds(dtype.children.first()?)).unwrap_or((0, 0));
        let count = left.abs_diff(right) + 1;
        let members = || dtype.children.iter().map(|member| self.shape(member).width);
        let packed = |width| Shape { width, words: None, range: (left, right) };
        match dtype.kind.as_str() {
            "basicdtype" => packed(count),
            "packarraydtype" => packed(count * self.shape(dtype).width),
            "structdtype" => packed(members().sum()),
            "uniondtype" => packed(members().max().unwrap_or(0)),
            "unpackarraydtype" => {
                let inner = self.shape(dtype);
                Shape { words: Some((count * inner.words.map_or(1, |it| it.0), left.min(right))), ..inner }
            }
            _ => self.shape(dtype),
        }
    }

    fn new(netlist: Node, files: HashMap<String, String>) -> Self {
        let (modules, rest): (Vec<_>, _) =
            netlist.children.into_iter().partition(|node| node.kind == "module");
        let types = rest.into_iter().filter(|node| node.kind == "typetable").flat_map(|table| table.children);
        Self { modules, types: types.map(|dtype| (dtype.name.clone(), dtype)).collect(), files }
    }

    fn from_xml(text: &str) -> Result<Self, ToolError> {
        let document = roxmltree::Document::parse(text).map_err(ToolError::during("read Verilator's XML"))?;
        let sections = |name| document.root_element().children().filter(move |it| it.has_tag_name(name));
        let file = |it: roxmltree::Node| {
            Some((it.attribute("id")?.to_owned(), it.attribute("filename")?.to_owned()))
        };
        let files = sections("files").flat_map(|files| files.children()).filter_map(file).collect();
        Ok(Self::new(sections("netlist").next().map(from_xml).unwrap_or_default(), files))
    }

    fn from_json(tree: &str, meta: &str) -> Result<Self, ToolError> {
        // The full paths, which are not needed, may hold escapes that JSON does not have.
        let meta = &meta.replace('\\', "");
        let parse = |text: &str| {
            let mut reader = serde_json::Deserializer::from_str(text);
            reader.disable_recursion_limit();
            Value::deserialize(&mut reader).map_err(ToolError::during("read Verilator's JSON"))
        };
        let file =
            |(key, file): (&String, &Value)| Some((key.clone(), file["filename"].as_str()?.to_owned()));
        let files = parse(meta)?["files"].as_object().into_iter().flatten().filter_map(file).collect();
        let tree = parse(tree)?;
        let modules = tree["modulesp"].as_array().into_iter().flatten();
        let modules = modules.filter_map(|it| Some((it["addr"].as_str()?, it["name"].as_str()?))).collect();
        Ok(Self::new(from_json(&tree, &modules), files))
    }
}

/// Undoes Verilator's spelling of a name for C++, in which `$` is `__024`, and the second of two underscores `__05F`.
fn decoded(name: &str) -> String {
    static CODE: LazyLock<Regex> = LazyLock::new(|| pattern("__0([0-9a-fA-F]{2})"));
    let letter = |code: &Captures| u8::from_str_radix(&code[1], 16).map_or('?', char::from).to_string();
    CODE.replace_all(name, letter).into_owned()
}

fn from_xml(element: roxmltree::Node) -> Node {
    let (kind, get) = (element.tag_name().name(), |name| element.attribute(name).unwrap_or_default());
    let mut children = Vec::from_iter(element.children().filter(roxmltree::Node::is_element).map(from_xml));
    let (name, dtype) = if kind.ends_with("dtype") { ("id", "sub_dtype_id") } else { ("name", "dtype_id") };
    let detail = match kind {
        "var" if get("param") == "true" || get("localparam") == "true" => "parameter".to_owned(),
        "var" => get("dir").to_owned(),
        "instance" => decoded(get("defName")),
        "module" => decoded(get("origName")),
        "senitem" => get("edgeType").to_owned(),
        "basicdtype" => format!("{}:{}", get("left"), get("right")),
        _ => String::new(),
    };
    if let ("while", Some(test)) = (kind, children.get_mut(1)) {
        test.kind = "looptest".to_owned();
    }
    let [kind, name, dtype] = [kind, get(name), get(dtype)].map(String::from);
    Node { kind, name, detail, dtype, children, ..Node::at(get("loc")) }
}

/// `modules` has each module's name by its address.
fn from_json(object: &Value, modules: &HashMap<&str, &str>) -> Node {
    let get = |name: &str| object[name].as_str().unwrap_or_default();
    let kind = match get("type") {
        "CELL" => "instance".to_owned(),
        "PIN" => "port".to_owned(),
        "ASSIGNW" => "contassign".to_owned(),
        "GENBLOCK" => "begin".to_owned(),
        other => other.to_lowercase(),
    };
    let slots = object
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(slot, it)| Some((slot.as_str(), it.as_array()?)));
    let mut slots = Vec::from_iter(slots);
    slots.sort_by_key(|(slot, _)| SLOTS.iter().position(|known| known == slot).unwrap_or(SLOTS.len()));
    let children = slots.into_iter().flat_map(|(slot, nodes)| {
        let nodes = nodes.iter().map(|node| from_json(node, modules)).collect();
        match (kind.as_str(), slot) {
            ("if", "thensp" | "elsesp") => vec![Node::wrapping("begin", nodes)],
            ("while", "condp") => vec![Node::wrapping("looptest", nodes)],
            _ => nodes,
        }
    });
    let mut children = Vec::from_iter(children);
    if kind.contains("assign") {
        children.reverse();
    } else if get("keyword") == "cont_assign" && children.len() == 1 {
        return children.remove(0);
    }
    let (name, dtype) = if kind.ends_with("dtype") { ("addr", "refDTypep") } else { ("name", "dtypep") };
    let detail = match kind.as_str() {
        "var" if object["isParam"] == true => "parameter".to_owned(),
        "var" => get("direction").to_lowercase().replace("none", ""),
        "instance" => modules.get(get("modp")).copied().unwrap_or_default().to_owned(),
        "module" => decoded(get("origName")),
        _ => [get("edgeType"), get("range")].concat(),
    };
    let [name, dtype] = [get(name), get(dtype)].map(|text| text.replace("UNLINKED", ""));
    Node { kind, name, detail, dtype, children, ..Node::at(get("loc")) }
}
