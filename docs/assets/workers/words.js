// Text as a list of words, whatever their case, accents, endings and British or American spelling.
// Each Chinese character counts as a word, so no dictionary has to say where a term ends.

const MARKUP_OR_WORD =
  /<\/?[a-z]+>|&#?\w+;|(\p{sc=Han}|[∀-∑∼≻]|(?:(?!\p{sc=Han})[\p{L}\p{N}\p{M}])+)/gu;
const FILLERS = new RegExp(
  "\\b(?:an?|and|are|can|do|does|for|how|in|is|it|of|on|or|the|to|use|vs|we|what|when|which|why|with)\\b" +
    "|为什么|为何|什么|怎么|怎样|如何|哪[个些里]|[的是吗呢和与]",
  "gi",
);
const ARTICLES = ["a", "an", "the"];
// In "sklearn.linear_model.Ridge", only the last part says what is sought.
const LIBRARY_PATH =
  /\b(?:sklearn|torch|nn|F|tf|tensorflow|keras|xgb|xgboost|np|numpy|scipy|sm|statsmodels)\.(?:\w+\.)*(?=\w)/gi;
const LONGEST_QUERY = 120;

const isChinese = (word) => /\p{sc=Han}/u.test(word);

function stemOf(plain) {
  return plain
    .replace(/(?<=...)z(?=e|ing|ation)/, "s")
    .replace("sked", "sced")
    .replace(/(?<=...)(?:ity|ing|ed|es|e|(?<!s)s)$/, "");
}

function wordsOf(html) {
  return [...html.matchAll(MARKUP_OR_WORD)]
    .filter((match) => match[1])
    .map(({ 0: text, index }) => {
      const plain = text.normalize("NFKD").toLowerCase().replace(/[\p{M}⁄]/gu, "");
      return { plain, stem: stemOf(plain), start: index, end: index + text.length };
    });
}

// Written without gaps or articles, "the log loss", "LogLoss" and "log_loss" are one name.
function spellingsOf(words) {
  const kept = words.filter((word) => !ARTICLES.includes(word.plain));
  return ["plain", "stem"].map((form) => kept.map((word) => word[form]).join(""));
}

// A query's words, and the terms to look for in running text: each word that is no filler, and
// each pair of neighbouring Chinese characters.
function parsed(typed) {
  const query = typed.slice(0, LONGEST_QUERY).replace(LIBRARY_PATH, "");
  const words = wordsOf(query);
  const blanked = query.replace(FILLERS, (filler) => " ".repeat(filler.length));
  const telling = words.filter((word) => blanked[word.start] !== " ");
  const joined = (a, b) => a && b && a.end === b.start && isChinese(a.plain) && isChinese(b.plain);
  const terms = (telling.length ? telling : words).flatMap((word, k, all) => {
    if (joined(word, all[k + 1])) return [[word, all[k + 1]]];
    return joined(all[k - 1], word) ? [] : [[word]];
  });
  return { words, terms };
}

// The words that a term matches. Three letters are enough to match the start of a longer word.
function matches(term, words) {
  const fits = (typed, word) =>
    word && (word.stem === typed.stem || (typed.plain.length > 2 && word.plain.startsWith(typed.plain)));
  return words.flatMap((_, k) =>
    term.every((typed, j) => fits(typed, words[k + j])) ? words.slice(k, k + term.length) : [],
  );
}
