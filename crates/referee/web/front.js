// The front page: the live list of contests and games, and the upload form.

import { startLiveUpdates } from "./live.js";
import { handleUploads } from "./upload.js";

startLiveUpdates();

const form = document.getElementById("upload");
if (form instanceof HTMLFormElement) handleUploads(form);
