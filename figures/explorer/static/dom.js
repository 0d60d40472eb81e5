// Small helpers for the page's elements and sentences.

const byId = (id) => document.getElementById(id);

// Names only ever enter the page as text.
function element(parent, tag, words, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: words }, properties));
}

function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

// "a, b and c". Those past `most` are only counted.
function listed(words, most) {
  const shown = words.length > most ? [...words.slice(0, most), `${words.length - most} more`] : words;
  return new Intl.ListFormat("en-GB").format(shown);
}
