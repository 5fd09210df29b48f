// Shows a page's times in the reader's own zone.

import { localiseTimes } from "./times.js";

localiseTimes(document);
