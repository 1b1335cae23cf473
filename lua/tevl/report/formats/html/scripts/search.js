// Finds words in transcripts. Nothing is decoded until the first search.

const UNSEARCHED = new Set(["system", "turn"]);
const partTexts = [];

/** Words, and phrases in quotation marks. */
const termsOf = (search) => [...search.toLowerCase().matchAll(/"([^"]+)"?|[^\s"]+/g)].map(([all, phrase]) => phrase ?? all);

function partText(number) {
  if (partTexts[number] === undefined) {
    const { role, text, pieces, result, details, fault } = stored("parts", number);
    const texts = [text, pieces?.map((piece) => piece.text).join(""), result, details, fault?.untouched, fault?.stored];
    partTexts[number] = UNSEARCHED.has(role) ? "" : texts.filter(Boolean).join("\n").toLowerCase();
  }
  return partTexts[number];
}

/** The terms that a case's id and request do not hold, and so one of its episodes must. */
function termsLeft(item, terms) {
  item.searched ??= `${item.id} ${item.text ?? ""}`.toLowerCase();
  return terms.filter((term) => !item.searched.includes(term));
}

const episodeHolds = (episode, terms) =>
  terms.every((term) => episode.numbers.some((number) => partText(number).includes(term)));

/** Marks the terms wherever they stand in a node's text. */
function highlight(root, terms) {
  const ranges = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const term of terms) {
      const pattern = new RegExp(term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
      for (const { index, 0: found } of node.data.matchAll(pattern)) {
        const range = { startContainer: node, startOffset: index, endContainer: node, endOffset: index + found.length };
        ranges.push(new StaticRange(range));
      }
    }
  }
  const found = new Highlight();
  for (const range of ranges) found.add(range);
  CSS.highlights.set("found", found);
}
