//! Stores the relations of entities to each other and to tasks, and follows them.

use std::collections::BTreeMap;

use rusqlite::params;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entity::{EntityId, State};
use crate::{
    error::Result,
    sys::{json_store::encode, words::display_as_json},
    unattended::tasks::History,
};

/// The number of each entity's latest uses that are in the graph.
const MAX_USES: u32 = 25;

/// Selects the edges that lie within `?2` steps of the node `?1`, whichever way they point, or all if `?1` is null.
const EDGES: &str = r#"
    WITH RECURSIVE
    edges (source, relation, target, title) AS MATERIALIZED (
        SELECT 'E' || entity, relation, target, title FROM relations
        UNION
        SELECT 'E' || entities.id, '"used-by"', task, uses.record ->> 'title' FROM entities JOIN uses ON uses.id IN
            (SELECT id FROM uses WHERE entity = entities.id AND is_withheld = 0 ORDER BY id DESC LIMIT ?3)
    ),
    reached (node, steps) AS (
        SELECT ?1, 0
        UNION
        SELECT iif(source = node, target, source), steps + 1 FROM reached JOIN edges ON node IN (source, target)
        WHERE steps + 1 < ?2
    )
    SELECT source, relation, target, max(title) FROM edges
    WHERE ?1 IS NULL OR source IN (SELECT node FROM reached) OR target IN (SELECT node FROM reached)
    GROUP BY 1, 2, 3 ORDER BY length(source), 1, 2, 3"#;

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "GraphRelation")]
pub enum Relation {
    LearnedFrom,
    UsedBy,
    Replaces,
}
display_as_json!(Relation);

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "GraphNode")]
pub struct Node {
    pub id: String,
    /// The kind of an entity, or `task`.
    pub kind: String,
    pub name: String,
    /// The state of an entity, or null for a task.
    pub state: Option<State>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "GraphEdge")]
pub struct Edge {
    pub from: String,
    pub relation: Relation,
    pub to: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

impl History {
    /// Relates an entity to another, or to the task with the id `target` and this `title`.
    pub fn relate(&self, entity: EntityId, relation: Relation, target: &str, title: &str) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO relations VALUES (?1, ?2, ?3, ?4)";
        self.store.execute(sql, params![entity.0, encode(&relation)?, target, title]).map(drop)
    }

    /// Returns what lies within `depth` relations of `root`, or the whole graph if there is no root.
    pub fn graph(&self, root: Option<EntityId>, depth: u32) -> Result<Graph> {
        let root = root.map(|id| id.to_string());
        let mut titles: BTreeMap<String, String> = root.iter().map(|id| (id.clone(), String::new())).collect();
        let mut edges = Vec::new();
        for row in self.store.query_rows(EDGES, params![root, depth, MAX_USES])? {
            let (from, relation, to, title): (String, String, String, String) = row;
            titles.extend([(from.clone(), String::new()), (to.clone(), title)]);
            edges.push(Edge { from, relation: self.store.decode(&relation)?, to });
        }

        let mut nodes = Vec::new();
        for entity in self.entities()? {
            let id = entity.id.to_string();
            if titles.remove(&id).is_some() || root.is_none() {
                nodes.push(Node { id, kind: entity.kind.to_string(), name: entity.name, state: Some(entity.state) });
            }
        }
        nodes.extend(titles.into_iter().map(|(id, name)| Node { id, kind: "task".to_owned(), name, state: None }));
        Ok(Graph { nodes, edges })
    }
}
