// What a reload keeps. It is stored for this tab alone, and only the same page with the same seed reads it.

class Memory {
  // `parts` are named objects that have `saved()` and `restore(saved)`.
  constructor(fingerprint, parts) {
    Object.assign(this, { parts, key: `minesmith ${fingerprint} ${location.pathname}${location.hash}` });
    addEventListener("pagehide", () => this.store());
    // A phone may drop a hidden page without another word.
    document.addEventListener("visibilitychange", () => this.store());
  }

  store() {
    const saved = Object.entries(this.parts).map(([name, part]) => [name, part.saved()]);
    withStorage((storage) => storage.setItem(this.key, JSON.stringify(Object.fromEntries(saved))));
  }

  // Returns whether anything was stored.
  recall() {
    const saved = withStorage((storage) => JSON.parse(storage.getItem(this.key)));
    for (const [name, part] of saved ? Object.entries(this.parts) : []) part.restore(saved[name]);
    return Boolean(saved);
  }
}

// A browser may refuse storage, or have too little. The page then works without it.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch (error) {
    if (error instanceof DOMException) return null;
    throw error;
  }
}
