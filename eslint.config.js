const js = require("@eslint/js");

module.exports = [
  js.configs.recommended,
  {
    rules: {
      // A page's scripts use each other's top-level names, which tsc checks.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      // Text from a release or a model must never become markup or code.
      "no-eval": "error",
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "outerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
  { files: ["**/*.js"], languageOptions: { sourceType: "script" } },
];
