// Paths are from the top of the repository, where `lint` runs.

import js from "@eslint/js";
import globals from "globals";

const AS_MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "srcdoc"];

export default [
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["crates/*/web/**"],
    rules: {
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        ...AS_MARKUP.map((property) => ({ property, message: "Put text in as text." })),
        { object: "document", property: "write", message: "Put text in as text." },
        { object: "document", property: "cookie", message: "The site has no cookies." },
      ],
    },
  },
  // Tests run in Node, and hand some of their functions to a page.
  { files: ["tests/browser/**"], languageOptions: { globals: globals.node } },
];
