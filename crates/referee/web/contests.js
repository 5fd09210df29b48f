// The list of contests, and of who is playing, which keep themselves up to date.

import { startLiveUpdates } from "./live.js";

startLiveUpdates();
