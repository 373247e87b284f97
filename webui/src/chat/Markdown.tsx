// Turns Markdown into nodes, never into HTML. Whatever is not understood, HTML included, is shown as it was written.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { CodeBlock, Sideways } from "./CodeBlock";

/** Some inputs cost the lexer quadratic time, so a longer message than this stays plain. */
const longestParsed = 100_000;

const isSafeLink = (href: string) => /^(https?:\/\/|mailto:)/i.test(href);

const decodeEntities = (text: string) =>
  text.replace(/&#?\w+;/g, (entity) => new DOMParser().parseFromString(`<p>${entity}`, "text/html").body.textContent);

function list({ ordered, start, items }: Tokens.List) {
  const rows = items.map((item) => h("li", { class: item.task ? "task" : undefined }, nodes(item.tokens)));
  return ordered ? <ol start={Number(start)}>{rows}</ol> : <ul>{rows}</ul>;
}

function table({ header, rows }: Tokens.Table) {
  const row = (cells: Tokens.TableCell[], tag: "th" | "td") =>
    h(
      "tr",
      null,
      cells.map(({ align, tokens }) => h(tag, { style: { textAlign: align ?? "left" } }, nodes(tokens))),
    );
  return (
    <Sideways>
      <table>
        <thead>{row(header, "th")}</thead>
        <tbody>{rows.map((cells) => row(cells, "td"))}</tbody>
      </table>
    </Sideways>
  );
}

function link({ href, raw, tokens }: Tokens.Link) {
  if (!isSafeLink(href)) return raw;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {nodes(tokens)}
    </a>
  );
}

function node(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{nodes(token.tokens)}</p>;
    case "heading":
      // The page has the first two levels.
      return h(`h${Math.min(token.depth + 2, 6)}`, null, nodes(token.tokens));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, nodes(token.tokens));
    case "br":
    case "hr":
      return h(token.type, null);
    case "code":
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0] ?? ""} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "list":
      return list(token);
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return table(token);
    case "link":
      return link(token);
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? nodes(token.tokens) : decodeEntities(token.text);
    case "html":
      return token.block ? <p class="verbatim">{token.raw.trimEnd()}</p> : token.raw;
    default:
      return token.raw;
  }
}

const nodes = (tokens: Token[]): ComponentChildren[] => tokens.map((token) => node(token as MarkedToken));

function parse(text: string): ComponentChildren {
  const plain = <p class="verbatim">{text}</p>;
  if (text.length > longestParsed) return plain;
  try {
    return nodes(Lexer.lex(text, { gfm: true, breaks: true }));
  } catch {
    // Nesting deep enough to overflow the stack.
    return plain;
  }
}

export function Markdown({ text }: { text: string }) {
  return <div class="markdown">{useMemo(() => parse(text), [text])}</div>;
}
