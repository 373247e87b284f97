import { type ComponentChildren, h } from "preact";
// This brings HTML, CSS and JavaScript. A grammar must come after those that it extends.
import Prism, { type TokenStream } from "prismjs";
import "prismjs/components/prism-bash";
import "prismjs/components/prism-c";
import "prismjs/components/prism-cpp";
import "prismjs/components/prism-diff";
import "prismjs/components/prism-docker";
import "prismjs/components/prism-go";
import "prismjs/components/prism-java";
import "prismjs/components/prism-json";
import "prismjs/components/prism-kotlin";
import "prismjs/components/prism-python";
import "prismjs/components/prism-ruby";
import "prismjs/components/prism-rust";
import "prismjs/components/prism-sql";
import "prismjs/components/prism-swift";
import "prismjs/components/prism-toml";
import "prismjs/components/prism-typescript";
import "prismjs/components/prism-jsx";
import "prismjs/components/prism-tsx";
import "prismjs/components/prism-yaml";

// Otherwise Prism searches the page and writes HTML into it.
Prism.manual = true;

function nodes(stream: TokenStream): ComponentChildren {
  if (typeof stream === "string") return stream;
  if (Array.isArray(stream)) return stream.map(nodes);
  return h("span", { "data-token": [stream.type, stream.alias ?? []].flat().join(" ") }, nodes(stream.content));
}

export function highlight(code: string, language: string): ComponentChildren {
  const grammar = Prism.languages[language.toLowerCase()];
  // The table also holds Prism's own functions, under names that a message could use.
  return typeof grammar === "object" ? nodes(Prism.tokenize(code, grammar)) : code;
}
