// A contest's page, apart from playing.

import { refresh, stayLive } from "./live.js";
import { browseInPlace } from "./standings.js";

stayLive();
document.addEventListener("standings-changed", () => void refresh("reload"));

const section = document.getElementById("standings");
const form = section?.querySelector("form");
if (section && form) browseInPlace(section, form);
