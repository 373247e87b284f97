import { useEffect, useMemo, useState } from "preact/hooks";
import { path } from "../app/router";
import { HistoryList } from "./HistoryList";
import { Listing } from "./listing";
import { PastChat } from "./PastChat";
import { conversationAt } from "./urls";

const typingPauseMs = 250;

const queryInURL = () => new URLSearchParams(location.search).get("q") ?? "";

/** The list at /history, and one conversation at /history/ID. The search lives here, so that it outlasts reading a result. */
export function HistoryPage() {
  const id = conversationAt(path.value);
  const [text, setText] = useState(queryInURL);
  const query = text.trim();
  const listing = useMemo(() => new Listing(query), [query]);

  useEffect(() => {
    if (!id) setText(queryInURL());
  }, [id]);
  useEffect(() => {
    if (id) return;
    const timer = setTimeout(
      () => {
        history.replaceState(history.state, "", query ? `?${new URLSearchParams({ q: query })}` : location.pathname);
        if (listing.state.peek().busy) void listing.more();
      },
      query ? typingPauseMs : 0,
    );
    return () => clearTimeout(timer);
  }, [listing, id]);
  useEffect(() => () => listing.stop(), [listing]);

  return id ? <PastChat key={id} id={id} /> : <HistoryList listing={listing} text={text} onText={setText} />;
}
