// How well a section answers a query. A name from the glossary counts most, then the heading,
// then the text. Throughout, a rare word counts for more than a common one.

const WORTH = { name: 10, heading: 8, phrase: 1, wordInHeading: 1.5, wordInNames: 1.5 };
const LEAST_SHARE = 0.4; // of the query, that a result must have
const PART_OF_NAME = 0.6; // the share for "noise variance" in "estimate of the noise variance"
const FILLER_WEIGHT = 0.1; // enough for "why 1/2" to prefer the heading that asks just that

const sum = (values) => values.reduce((total, value) => total + value, 0);
const isThere = ({ title, text, names }) => title.length + text.length + names.length > 0;

function strength({ title, text, names }) {
  return (
    (title.length ? WORTH.wordInHeading : 0) +
    (names.length ? WORTH.wordInNames : 0) +
    text.length / (text.length + 1)
  );
}

// The spellings of each run of the query's words, with the share of the query that it makes up.
function phrasesOf(words, terms, rarities) {
  const weights = words.map((word) =>
    Math.max(FILLER_WEIGHT, ...rarities.filter((_, t) => terms[t].includes(word))),
  );
  const phrases = new Map();
  for (let from = 0; from < words.length; from++) {
    for (let to = from + 1; to <= words.length; to++) {
      const share = sum(weights.slice(from, to)) / sum(weights);
      for (const spelling of spellingsOf(words.slice(from, to))) {
        phrases.set(spelling, Math.max(share, phrases.get(spelling) ?? 0));
      }
    }
  }
  return phrases;
}

function ranked(sections, query) {
  const { words, terms } = parsed(query);
  const found = sections.map((section) =>
    terms.map((term) => ({
      title: matches(term, section.words.title),
      text: matches(term, section.words.text),
      names: matches(term, section.words.names),
    })),
  );
  const counts = terms.map((_, t) => found.filter((hits) => isThere(hits[t])).length);
  const rarities = counts.map((count) => Math.log(1 + sections.length / (count + 1)));
  // A word that is nowhere on the site tells no section from another.
  const weights = rarities.map((rarity, t) => (counts[t] ? rarity : 0));
  const mean = (values) => sum(values.map((value, t) => value * weights[t])) / (sum(weights) || 1);
  const phrases = phrasesOf(words, terms, rarities);
  const shareOf = (spellings) => Math.max(...spellings.map((one) => phrases.get(one) ?? 0));
  const [typed, wholeQuery] = spellingsOf(words);
  const isBegun = ([name]) => terms.length === 1 && typed.length > 3 && name.startsWith(typed);
  const holdsQuery = ([, stems]) => terms.length > 1 && wholeQuery && stems.includes(wholeQuery);
  const shareOfName = ({ spellings }) =>
    Math.max(
      shareOf(spellings),
      holdsQuery(spellings) ? PART_OF_NAME : 0,
      isBegun(spellings) ? LEAST_SHARE : 0, // "likel", on the way to "likelihood"
    );

  return sections
    .flatMap((section, s) => {
      const shares = section.names.map(shareOfName);
      const named = Math.max(0, ...shares);
      const covered = mean(found[s].map((hits) => (isThere(hits) ? 1 : 0)));
      if (Math.max(named, covered) < LEAST_SHARE) return [];
      const score =
        Math.max(WORTH.name * named ** 2, WORTH.heading * shareOf(section.heading) ** 2) +
        covered * mean(found[s].map(strength)) +
        (section.prose.includes(wholeQuery) ? WORTH.phrase : 0);
      const name = named >= LEAST_SHARE ? section.names[shares.indexOf(named)].text : undefined;
      return [{ section, score, name, hits: found[s] }];
    })
    .sort((a, b) => b.score - a.score);
}
