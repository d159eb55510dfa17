//! Extensions' state: tables that the world owns without knowing their rows.

use std::any::{Any, TypeId};
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::ActorId;
use crate::actors::PerActor;
use crate::grants::GrantId;
use crate::keeping::Column;

/// A type of state that an extension has added.
#[derive(Clone)]
pub(crate) struct TableKind {
    pub key: String,
    pub row: TypeId,
    new: fn() -> Box<dyn Table>,
}

impl TableKind {
    pub(super) fn of<T: Copy + Send + Sync + Serialize + DeserializeOwned + 'static>(
        key: &str,
    ) -> Self {
        Self { key: key.to_owned(), row: TypeId::of::<T>(), new: || Box::new(Rows::<T>::default()) }
    }
}

type Rows<T> = PerActor<(GrantId, T)>;

trait Table: Column + Any + Send + Sync {
    fn copy_from(&mut self, other: &dyn Table);
    fn forget(&mut self, actor: ActorId, grant: Option<GrantId>);
    fn store(&mut self, staged: Staged, values: &dyn Any);
    fn retain_grants(&mut self, actor: ActorId, keep: &dyn Fn(GrantId) -> bool);
    fn bytes(&self) -> usize;
}

impl<T: Copy + Send + Sync + Serialize + DeserializeOwned + 'static> Table for Rows<T> {
    fn copy_from(&mut self, other: &dyn Table) {
        (other as &dyn Any).downcast_ref().inspect(|other| PerActor::copy_from(self, other));
    }

    fn forget(&mut self, actor: ActorId, grant: Option<GrantId>) {
        self.retain(actor, |row| grant.is_some_and(|grant| row.0 != grant));
    }

    fn store(&mut self, Staged { actor, grant, index, .. }: Staged, values: &dyn Any) {
        self.forget(actor, Some(grant));
        let value =
            values.downcast_ref::<Vec<Option<T>>>().and_then(|values| *values.get(index)?);
        value.inspect(|&value| self.push(actor, (grant, value)));
    }

    fn retain_grants(&mut self, actor: ActorId, keep: &dyn Fn(GrantId) -> bool) {
        self.retain(actor, |row| keep(row.0));
    }

    fn bytes(&self) -> usize {
        PerActor::bytes(self)
    }
}

/// Every extension's table, in order of key.
#[derive(Default)]
pub(crate) struct Tables(Vec<(TableKind, Box<dyn Table>)>);

impl Tables {
    pub(crate) fn new(kinds: &[TableKind]) -> Self {
        Self(kinds.iter().map(|kind| (kind.clone(), (kind.new)())).collect())
    }

    fn position<T: 'static>(&self) -> Option<usize> {
        self.0.iter().position(|(kind, _)| kind.row == TypeId::of::<T>())
    }

    pub(crate) fn get<T: Copy + 'static>(&self, actor: ActorId, grant: GrantId) -> Option<T> {
        let rows: &Rows<T> = (&*self.0[self.position::<T>()?].1 as &dyn Any).downcast_ref()?;
        rows.find(actor, |row| row.0 == grant).map(|row| row.1)
    }

    #[inline]
    pub(crate) fn drop_grant(&mut self, actor: ActorId, grant: GrantId) {
        self.0.iter_mut().for_each(|(_, table)| table.forget(actor, Some(grant)));
    }

    pub(crate) fn clear(&mut self, actor: ActorId) {
        self.0.iter_mut().for_each(|(_, table)| table.forget(actor, None));
    }

    pub(crate) fn store(&mut self, staged: Staged, staging: &Staging) {
        if let Some(values) = staging.values.get(staged.table).and_then(Option::as_deref) {
            self.0[staged.table].1.store(staged, values);
        }
    }

    pub(crate) fn copy_from(&mut self, other: &Self) {
        if !self.0.iter().map(|(kind, _)| kind.row).eq(other.0.iter().map(|(kind, _)| kind.row)) {
            self.0 = other.0.iter().map(|(kind, _)| (kind.clone(), (kind.new)())).collect();
        }
        self.0.iter_mut().zip(&other.0).for_each(|((_, own), (_, other))| own.copy_from(&**other));
    }

    pub(crate) fn retain_grants(&mut self, actor: ActorId, keep: &dyn Fn(GrantId) -> bool) {
        self.0.iter_mut().for_each(|(_, table)| table.retain_grants(actor, keep));
    }

    pub(crate) fn columns(&self) -> impl Iterator<Item = (&str, &dyn Column)> {
        self.0.iter().map(|(kind, table)| (kind.key.as_str(), &**table as &dyn Column))
    }

    pub(crate) fn column_mut(&mut self, key: &str) -> Option<&mut dyn Column> {
        self.0
            .iter_mut()
            .find(|(kind, _)| kind.key == key)
            .map(|(_, table)| &mut **table as &mut dyn Column)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.iter().map(|(_, table)| table.bytes()).sum()
    }
}

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|(kind, _)| &kind.key)).finish()
    }
}

/// A write that waits its turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Staged {
    pub actor: ActorId,
    pub grant: GrantId,
    table: usize,
    index: usize,
}

/// The values of the writes that wait, in a list for each table.
#[derive(Default)]
pub(crate) struct Staging {
    values: Vec<Option<Box<dyn List>>>,
}

trait List: Any + Send + Sync {
    fn clear(&mut self);
}

impl<T: Send + Sync + 'static> List for Vec<T> {
    fn clear(&mut self) {
        Vec::clear(self);
    }
}

impl Staging {
    pub(super) fn stage<T: Send + Sync + 'static>(
        &mut self,
        tables: &Tables,
        actor: ActorId,
        grant: GrantId,
        value: Option<T>,
    ) -> Staged {
        let name = std::any::type_name::<T>();
        let table = tables
            .position::<T>()
            .unwrap_or_else(|| panic!("add `{name}` with `Extensions::state`"));
        self.values.resize_with(tables.0.len(), || None);
        let list: &mut dyn Any =
            &mut **self.values[table].get_or_insert_with(|| Box::new(Vec::<Option<T>>::new()));
        let list: &mut Vec<Option<T>> =
            list.downcast_mut().expect("a table's list has its row type");
        list.push(value);
        Staged { actor, grant, table, index: list.len() - 1 }
    }

    /// What a write will store, if its table's rows are `T`s.
    pub(super) fn value<T: Copy + 'static>(&self, staged: Staged) -> Option<Option<T>> {
        let list: &dyn Any = self.values.get(staged.table)?.as_deref()?;
        list.downcast_ref::<Vec<Option<T>>>()?.get(staged.index).copied()
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.values.iter_mut().flatten().for_each(|list| list.clear());
    }
}

impl fmt::Debug for Staging {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Staging")
    }
}
