//! Counts the commits that each of many tips reaches, in a part of the history that is loaded once.

use std::collections::HashMap;

use super::{Id, store::Node};

/// A set of commits, linked by index so that a walk for each of many branches stays cheap.
pub(super) struct CommitGraph {
    indices: HashMap<Id, usize>,
    parents: Vec<Vec<usize>>,
    /// The number of the last walk that visited each commit. Walks count from 1, so 0 means unvisited.
    last_visit: Vec<usize>,
    walks: usize,
}

impl CommitGraph {
    /// Builds the graph. A parent that is not among `nodes` is left out.
    pub fn new(nodes: &[Node]) -> Self {
        let indices: HashMap<Id, usize> = nodes.iter().enumerate().map(|(index, node)| (node.id, index)).collect();
        let parents = nodes.iter().map(|node| node.parents.iter().filter_map(|id| indices.get(id).copied()).collect());
        Self { parents: parents.collect(), last_visit: vec![0; nodes.len()], indices, walks: 0 }
    }

    /// Counts the commits that `tip` reaches, and marks them as visited.
    pub fn count_reachable(&mut self, tip: Id) -> usize {
        self.walk(tip, false)
    }

    /// Counts the commits that `tip` reaches and no earlier walk has visited, and marks them as visited.
    pub fn count_unvisited(&mut self, tip: Id) -> usize {
        self.walk(tip, true)
    }

    fn walk(&mut self, tip: Id, only_unvisited: bool) -> usize {
        self.walks += 1;
        let Some(&start) = self.indices.get(&tip) else { return 0 };
        let mut pending = vec![start];
        let mut reached = 0;
        while let Some(commit) = pending.pop() {
            let last_visit = self.last_visit[commit];
            if last_visit != self.walks && (!only_unvisited || last_visit == 0) {
                self.last_visit[commit] = self.walks;
                reached += 1;
                pending.extend_from_slice(&self.parents[commit]);
            }
        }
        reached
    }
}
