import { render } from "preact";
import { App } from "./App";
import { takeFromAddress } from "./state/route";
import { applyTheme } from "./state/theme";

applyTheme();
render(<App handover={takeFromAddress("handover")} />, document.body);
