//! `chime ontology graph`: follows the relations of entities, and exports them.

use quick_xml::escape::escape;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    capability::{Capability, Context, Effect, Page, Render, Styled, ToolPolicy},
    error::Result,
    sys::text::escape_unprintable,
    unattended::ontology::graph::{self, Edge, Node},
};

/// Show what each entity was learned from, is used by, and replaces
///
/// `chime ontology graph --format dot | dot -Tsvg > ontology.svg` draws it with Graphviz.
#[derive(clap::Args)]
pub struct Graph {
    /// Start from this entity [default: show the whole graph]
    id: Option<String>,

    /// The most relations to follow from that entity
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=20))]
    depth: u32,

    /// Print the graph for a viewer or a graph database
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    #[command(flatten)]
    read_args: super::ReadArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Dot,
    Mermaid,
    Graphml,
}

#[derive(Serialize, JsonSchema)]
pub struct Report {
    #[serde(flatten)]
    graph: graph::Graph,
    /// The graph in the format that was asked for, if one was.
    #[serde(skip)]
    text: Option<String>,
}

impl Capability for Graph {
    const NAME: &'static str = "ontology graph";
    const EFFECT: Effect = Effect::Record;
    const TOOL: ToolPolicy = ToolPolicy::people_only();
    const EXAMPLES: &'static [(&'static str, &'static str)] =
        &[("See where a skill comes from", "chime ontology graph E7")];
    type Report = Report;

    fn run(self, cx: &Context) -> Result<Report> {
        let history = self.read_args.open(cx)?;
        let root = self.id.map(|id| history.find_entity(&id)).transpose()?;
        let graph = history.graph(root.map(|entity| entity.id), self.depth)?;
        let text = self.format.map(|format| match format {
            Format::Dot => to_dot(&graph),
            Format::Mermaid => to_mermaid(&graph),
            Format::Graphml => to_graphml(&graph),
        });
        Ok(Report { graph, text })
    }
}

fn label(Node { id, kind, name, state }: &Node) -> String {
    let state = state.map(|state| format!(", {state}")).unwrap_or_default();
    format!("{id} {} ({kind}{state})", escape_unprintable(name))
}

fn to_dot(graph: &graph::Graph) -> String {
    let mut text = "digraph ontology {\n  rankdir=LR;\n".to_owned();
    for node in &graph.nodes {
        let label = label(node).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        text += &format!(
            "  \"{}\" [label=\"{label}\", shape={}];\n",
            node.id,
            if node.state.is_some() { "box" } else { "note" }
        );
    }
    for Edge { from, relation, to } in &graph.edges {
        text += &format!("  \"{from}\" -> \"{to}\" [label=\"{relation}\"];\n");
    }
    text + "}\n"
}

fn to_mermaid(graph: &graph::Graph) -> String {
    // Mermaid reads HTML and Markdown in a label, so all punctuation is written as character codes.
    let encode = |c: char| {
        if c.is_ascii_punctuation() && !"-(),.".contains(c) { format!("#{};", u32::from(c)) } else { c.to_string() }
    };
    let key = |id: &str| id.replace('-', "_");
    let mut text = "flowchart LR\n".to_owned();
    for node in &graph.nodes {
        text += &format!("  {}[\"{}\"]\n", key(&node.id), label(node).chars().map(encode).collect::<String>());
    }
    for Edge { from, relation, to } in &graph.edges {
        text += &format!("  {} -->|{relation}| {}\n", key(from), key(to));
    }
    text
}

fn to_graphml(graph: &graph::Graph) -> String {
    let mut text =
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
            .to_owned();
    for (key, owner) in [("kind", "node"), ("name", "node"), ("state", "node"), ("relation", "edge")] {
        text += &format!("  <key id=\"{key}\" for=\"{owner}\" attr.name=\"{key}\" attr.type=\"string\"/>\n");
    }
    text += "  <graph id=\"ontology\" edgedefault=\"directed\">\n";
    let data = |key: &str, value: &str| format!("<data key=\"{key}\">{}</data>", escape(&*escape_unprintable(value)));
    for Node { id, kind, name, state } in &graph.nodes {
        let state = state.map(|state| data("state", &state.to_string())).unwrap_or_default();
        text += &format!("    <node id=\"{id}\">{}{}{state}</node>\n", data("kind", kind), data("name", name));
    }
    for Edge { from, relation, to } in &graph.edges {
        text += &format!(
            "    <edge source=\"{from}\" target=\"{to}\">{}</edge>\n",
            data("relation", &relation.to_string())
        );
    }
    text + "  </graph>\n</graphml>\n"
}

impl Render for Report {
    fn text(&self, page: &mut Page) {
        if let Some(text) = &self.text {
            return page.document(text);
        }
        let graph::Graph { nodes, edges } = &self.graph;
        if edges.is_empty() {
            return page.line("There are no relations yet. They come as `chime run` uses and learns things.");
        }
        let name = |id: &str| nodes.iter().find(|node| node.id == id).map(label).unwrap_or_default();
        for group in edges.chunk_by(|one, other| one.from == other.from) {
            page.line(name(&group[0].from).strong());
            for edge in group {
                page.item("  ".plain() + edge.relation.to_string().faint().padded(14), &name(&edge.to));
            }
        }
    }
}
