// The copy: each tab's contents in its session storage, the latest in local storage for new tabs,
// and the data that they refer to in IndexedDB, by digest.

const DAYS = 30;
const MOST_DATA_SETS = 6;
const [WORK, USED, LINKED, TAB] = ["bayeslab-work", "bayeslab-used", "bayeslab-linked", "bayeslab-tab"];

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

let database;

async function withData(mode, use) {
  database ??= done(Object.assign(indexedDB.open("bayeslab"), { onupgradeneeded: ({ target }) => target.result.createObjectStore("data") }));
  const transaction = (await database).transaction("data", mode);
  const request = use(transaction.objectStore("data"));
  await done(transaction);
  return request?.result;
}

const parsed = (storage, key) => JSON.parse(storage.getItem(key));

export class Store {
  constructor(cookie) {
    this.cookie = `${cookie}_${location.port}`; // storage belongs to one port, and cookies to all
  }

  mark(days) {
    document.cookie = `${this.cookie}=1; path=/; max-age=${days * 86400}; samesite=strict`;
  }

  /** The copy lasts as long as its cookie. */
  async expire() {
    if (localStorage.getItem(USED) && !document.cookie.includes(`${this.cookie}=`)) await this.clear();
  }

  /** In other tabs, which then drop their own contents too. */
  static onCleared(listener) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== USED || newValue) return;
      for (const own of [WORK, TAB]) sessionStorage.removeItem(own);
      listener();
    });
  }

  static ofTab() {
    return sessionStorage.getItem(TAB) ?? "";
  }

  static keepInTab(text) {
    sessionStorage.setItem(TAB, text);
  }

  /** Only a page that is just opening takes over another tab's work. */
  async read(isOpening) {
    const work = parsed(sessionStorage, WORK) ?? (isOpening && parsed(localStorage, WORK));
    const data = work?.digest && (await withData("readonly", (store) => store.get(work.digest)));
    return data && { contents: work.contents, data };
  }

  hasData(digest) {
    return withData("readonly", (store) => store.count(digest));
  }

  async putData(digest, blob) {
    // Asks the browser not to drop the copy when space is short. Firefox would ask the visitor.
    if (!CSS.supports("-moz-appearance", "none")) navigator.storage?.persist?.();
    const spared = [digest, parsed(localStorage, WORK)?.digest, ...(parsed(localStorage, USED) ?? [])];
    const kept = [...new Set(spared)].slice(0, MOST_DATA_SETS);
    const unused = (await withData("readonly", (store) => store.getAllKeys())).filter((key) => !kept.includes(key));
    await withData("readwrite", (store) => {
      for (const key of unused) store.delete(key);
      store.put(blob, digest);
    });
  }

  putContents({ contents, digest, linked }) {
    const work = JSON.stringify({ contents, digest });
    const isChanged = sessionStorage.getItem(WORK) !== work;
    sessionStorage.setItem(WORK, work);
    if (linked) sessionStorage.setItem(LINKED, digest);
    if (isChanged && sessionStorage.getItem(LINKED) !== digest) localStorage.setItem(WORK, work);
    const used = new Set([digest, ...(parsed(localStorage, USED) ?? [])]);
    localStorage.setItem(USED, JSON.stringify([...used].slice(0, MOST_DATA_SETS)));
    this.mark(DAYS);
  }

  /** This tab starts afresh after a reload, rather than with older work. */
  forget() {
    sessionStorage.setItem(WORK, "{}");
  }

  async clear() {
    this.mark(0);
    for (const key of [WORK, USED, LINKED, TAB]) for (const storage of [sessionStorage, localStorage]) storage.removeItem(key);
    await withData("readwrite", (store) => store.clear());
  }
}
