use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap, HashSet},
};

use crate::{Commit, Objects, Oid, Result};

impl Objects {
    /// The commits reachable from `head` and from none of `hidden`: newest first, and never a
    /// parent before its child.
    pub fn log(&self, head: Oid, hidden: &[Oid]) -> Result<Vec<(Oid, Commit)>> {
        if let [base, others @ ..] = hidden
            && others.iter().all(|other| other == base)
            && let Some(commits) = self.line_above(*base, head)
        {
            return Ok(commits);
        }
        let hidden = self.ancestry(hidden, &HashMap::new())?;
        let mut commits = self.ancestry(&[head], &hidden)?;
        let mut children = HashMap::<Oid, usize>::new();
        for parent in commits.values().flat_map(|commit| &commit.parents) {
            *children.entry(*parent).or_default() += 1;
        }

        let mut log = Vec::with_capacity(commits.len());
        let mut ready = BinaryHeap::from([(0, head)]);
        while let Some((_, oid)) = ready.pop() {
            let Some(commit) = commits.remove(&oid) else { continue };
            for parent in &commit.parents {
                let waiting = children.entry(*parent).and_modify(|count| *count -= 1).or_default();
                if let (0, Some(found)) = (*waiting, commits.get(parent)) {
                    ready.push((found.committer.seconds, *parent));
                }
            }
            log.push((oid, commit));
        }
        Ok(log)
    }

    /// Whether `head` is `ancestor` or descends from it.
    pub fn is_ancestor(&self, ancestor: Oid, head: Oid) -> Result<bool> {
        let mut seen = HashSet::new();
        let mut pending = vec![head];
        while let Some(oid) = pending.pop() {
            if oid == ancestor {
                return Ok(true);
            }
            if seen.insert(oid) {
                pending.extend(self.commit(oid)?.parents);
            }
        }
        Ok(false)
    }

    /// The best common ancestor, or none for unrelated histories.
    pub fn merge_base(&self, a: Oid, b: Oid) -> Result<Option<Oid>> {
        Ok(self.merge_bases(a, b)?.first().copied())
    }

    /// The common ancestors that no other descends from, newest first.
    pub(crate) fn merge_bases(&self, a: Oid, b: Oid) -> Result<Vec<Oid>> {
        if self.line_above(a, b).is_some() {
            return Ok(vec![a]);
        }
        let of_a = self.ancestry(&[a], &HashMap::new())?;
        let only_b = self.ancestry(&[b], &of_a)?;
        let edge = only_b.values().flat_map(|commit| commit.parents.iter().copied()).chain([b]);
        let mut bases: Vec<_> = edge.filter(|oid| of_a.contains_key(oid)).collect();
        bases.sort_by_key(|oid| (Reverse(of_a[oid].committer.seconds), *oid));
        bases.dedup();
        if bases.len() > 1 {
            let parents: Vec<_> = bases.iter().flat_map(|oid| of_a[oid].parents.clone()).collect();
            let older = self.ancestry(&parents, &HashMap::new())?;
            bases.retain(|oid| !older.contains_key(oid));
        }
        Ok(bases)
    }

    /// The commits from `head` down to `base`, if they are a line without merges. Most branches are
    /// that, and it spares a walk through all the history below `base`.
    fn line_above(&self, base: Oid, mut head: Oid) -> Option<Vec<(Oid, Commit)>> {
        let mut line = Vec::new();
        while head != base {
            let commit = self.commit(head).ok()?;
            let [parent] = commit.parents[..] else { return None };
            line.push((head, commit));
            head = parent;
        }
        self.commit(base).is_ok().then_some(line)
    }

    fn ancestry(&self, heads: &[Oid], stop: &HashMap<Oid, Commit>) -> Result<HashMap<Oid, Commit>> {
        let mut found = HashMap::new();
        let mut pending = heads.to_vec();
        while let Some(oid) = pending.pop() {
            if !stop.contains_key(&oid) && !found.contains_key(&oid) {
                let commit = self.commit(oid)?;
                pending.extend(&commit.parents);
                found.insert(oid, commit);
            }
        }
        Ok(found)
    }
}
