// What outlives a reload. It is IndexedDB because that can keep a key which cannot be exported.

/** @type {Promise<IDBDatabase>} */
const database = new Promise((resolve, reject) => {
  const opening = indexedDB.open("wonjang");
  opening.onupgradeneeded = () => opening.result.createObjectStore("phone");
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

/**
 * Resolves once the transaction is on disk.
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} work
 */
async function transact(mode, work) {
  const transaction = (await database).transaction("phone", mode, { durability: "strict" });
  const request = work(transaction.objectStore("phone"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export const load = (name) => transact("readonly", (store) => store.get(name));
export const loadAll = (prefix) => transact("readonly", (store) => store.getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`)));
export const save = (name, value) => transact("readwrite", (store) => store.put(value, name));
export const forget = (name) => transact("readwrite", (store) => store.delete(name));
export const forgetAll = () => transact("readwrite", (store) => store.clear());
