import { render } from "preact";
import { App } from "./app/App";
import { applyTheme } from "./app/theme";
import { followViewport } from "./app/viewport";
import { deliverOutbox } from "./compose/outbox";
import { showWaitingCount } from "./deck/badge";
import { streamEvents } from "./link/events";
import { reportPresence } from "./link/presence";
import { checkLogin } from "./login/state";
import { installWorker } from "./push/install";

applyTheme();
followViewport();
void checkLogin();
streamEvents();
deliverOutbox();
reportPresence();
showWaitingCount();
installWorker();

render(<App />, document.getElementById("app") ?? document.body);
