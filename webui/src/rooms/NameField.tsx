interface Props {
  value: string;
  onText: (text: string) => void;
  maxLength: number;
  /** What an empty field stands for. Without it, the field is required. */
  placeholder?: string;
}

export function NameField({ onText, ...rest }: Props) {
  return (
    <label class="field">
      Name
      <input
        type="text"
        required={rest.placeholder === undefined}
        autocomplete="off"
        onInput={(event) => onText(event.currentTarget.value)}
        {...rest}
      />
    </label>
  );
}
