import { render } from "preact";
import { App } from "./App";
import { takeFromAddress } from "./state/route";
import { applyTheme } from "./state/theme";

applyTheme();
const handover = takeFromAddress("handover");
// A sign-in link pasted into an open console changes only the fragment.
addEventListener("hashchange", () => /[?&]handover=/.test(location.hash) && location.reload());
// A canvas keeps whatever font it first drew with.
document.fonts.load("1em Inter").finally(() => render(<App handover={handover} />, document.body));
