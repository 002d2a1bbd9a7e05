// The worker behind the theme's search box. The theme's own mixes the languages, knows no
// synonyms, and cuts a Chinese query in the wrong places. The address ends in ?language.
importScripts("words.js", "ranking.js");

const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3]; // the theme's kinds of message
const pageOf = (location) => location.split("#")[0];
let sections = [];

async function setUp(docs) {
  const reply = await fetch(`../../search/names.${location.search.slice(1)}.json`);
  const { pages, names } = await reply.json();
  sections = docs
    .filter((doc) => pageOf(doc.location) in pages)
    .map((doc) => sectionOf(doc, names[doc.location] ?? [], pages[doc.location] ?? ""));
}

function sectionOf(doc, names, description) {
  // Where jieba is installed, the theme puts zero-width spaces between Chinese words.
  const [title, text] = [doc.title, doc.text].map((html) => html.replaceAll("\u200b", ""));
  const words = {
    title: wordsOf(title),
    text: wordsOf(text),
    names: wordsOf([...names, description].join(" ")),
  };
  return {
    location: doc.location,
    title,
    text,
    words,
    heading: spellingsOf(words.title),
    prose: spellingsOf([...words.title, ...words.text])[1],
    names: names.map((name) => ({ text: name, spellings: spellingsOf(wordsOf(name)) })),
  };
}

function marked(html, words) {
  const lastFirst = [...new Set(words)].sort((a, b) => b.start - a.start);
  const mark = (text, { start, end }) =>
    `${text.slice(0, start)}<mark>${text.slice(start, end)}</mark>${text.slice(end)}`;
  return lastFirst.reduce(mark, html).replaceAll("</mark><mark>", "");
}

const marksIn = (html) => [...html.matchAll(/<mark>(.*?)<\/mark>/g)].map((match) => match[1]);

// The first of the paragraphs that show most of the query.
function excerpt(html) {
  const flat = html.replace(/<\/?[ou]l>/g, "").replace(/<(\/?)li>/g, "<$1p>");
  const shown = (paragraph) => new Set(marksIn(paragraph.toLowerCase())).size;
  return flat.split(/(?<=<\/p>|<\/pre>)/).reduce((best, next) => (shown(next) > shown(best) ? next : best));
}

function itemOf({ section, score, name, hits }) {
  const title = marked(section.title, hits.flatMap((hit) => hit.title));
  const text = excerpt(marked(section.text, hits.flatMap((hit) => hit.text)));
  // The theme marks `terms` on the page that is opened, even within a word.
  const terms = marksIn(title + text).filter((term) => term.length > 1);
  return {
    location: section.location,
    title,
    text,
    score,
    terms: Object.fromEntries(terms.map((term) => [term, true])),
    tags: name && [name],
  };
}

// The theme wants a list for each page, best first, that includes the top of the page.
function search(query) {
  const items = ranked(sections, query).map(itemOf);
  return [...new Set(items.map((item) => pageOf(item.location)))].map((page) => {
    const own = items.filter((item) => pageOf(item.location) === page);
    if (own.some((item) => item.location === page)) return own;
    const section = sections.find(({ location }) => location === page);
    return [...own, itemOf({ section, score: 0, hits: [] })];
  });
}

onmessage = async ({ data: { type, data } }) => {
  if (type === SETUP) {
    await setUp(data.docs);
    postMessage({ type: READY });
  } else if (type === QUERY) {
    postMessage({ type: RESULT, data: { items: search(data) } });
  }
};
