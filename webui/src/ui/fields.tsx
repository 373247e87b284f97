import type { ComponentChildren, Ref, TextareaHTMLAttributes } from "preact";
import { useId } from "preact/hooks";

type TextBoxProps = Omit<TextareaHTMLAttributes, "value" | "ref"> & {
  value: string;
  onText: (text: string) => void;
  ref?: Ref<HTMLTextAreaElement>;
};

/** A textarea that grows. A hidden copy of the text sets its height: measuring would jolt the list above it. */
export function TextBox({ value, onText, ...rest }: TextBoxProps) {
  return (
    <div class="textbox" data-text={value}>
      <textarea rows={1} value={value} onInput={(event) => onText(event.currentTarget.value)} {...rest} />
    </div>
  );
}

interface ChoiceProps<T> {
  legend: string;
  value: T;
  options: [value: T, label: string][];
  onChoose: (value: T) => void;
}

export function Choice<T extends string>({ legend, value, options, onChoose }: ChoiceProps<T>) {
  const name = useId();
  return (
    <fieldset class="field">
      <legend>{legend}</legend>
      <div class="segments">
        {options.map(([option, label]) => (
          <label key={option}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChoose(option)} />
            {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

interface ToggleProps {
  checked: boolean;
  onToggle: (checked: boolean) => void;
  children: ComponentChildren;
}

export function Toggle({ checked, onToggle, children }: ToggleProps) {
  return (
    <button type="button" class="toggle" role="switch" aria-checked={checked} onClick={() => onToggle(!checked)}>
      <span>{children}</span>
    </button>
  );
}

/**
 * Call this before emptying a box whose text was sent. A keyboard that is still composing the last syllable or word
 * would otherwise put it back with the next key. Refocusing within the same tap leaves the keyboard up.
 */
export function endComposition(box: HTMLTextAreaElement | null): void {
  if (!box || document.activeElement !== box) return;
  box.blur();
  box.value = "";
  box.focus();
}
