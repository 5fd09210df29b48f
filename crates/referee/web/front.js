// The front page.

import { stayLive } from "./live.js";
import { takeUploads } from "./upload.js";

stayLive();

const form = document.getElementById("upload");
if (form instanceof HTMLFormElement) takeUploads(form);
