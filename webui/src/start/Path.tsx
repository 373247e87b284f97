/** A path on one line. A long one loses its start, since the end says more. */
export const Path = ({ text }: { text: string }) => (
  <span class="clip path-end">
    <bdi dir="ltr">{text}</bdi>
  </span>
);
