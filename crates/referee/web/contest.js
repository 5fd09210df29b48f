// A contest's page: the live standings. `play.js` handles playing.

import { refresh, startLiveUpdates } from "./live.js";
import { browseInPlace } from "./standings.js";

startLiveUpdates();
document.addEventListener("standings-changed", () => void refresh("reload"));
if (document.body.dataset.you) void refresh();

const section = document.getElementById("standings");
const form = section?.querySelector("form");
if (section && form) browseInPlace(section, form);
