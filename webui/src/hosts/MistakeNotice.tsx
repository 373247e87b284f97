import { status } from "../deck/sessions";

export const MistakeNotice = () => (
  <>
    {status.value?.mistakes?.map(({ file, line, cause }) => (
      <div key={file} class="problem mistake" role="alert">
        <p>
          <b>{line ? `${file}, line ${line}` : file}:</b> {cause}. The last good version stays in use.
        </p>
      </div>
    ))}
  </>
);
