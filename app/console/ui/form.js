import { field } from "./controls.js";

/** Named fields, each with the function that reads what was typed. */
export class Form {
  #fields = [];

  add(name, label, control, { read = (text) => text, hint } = {}) {
    this.#fields.push({ name, label, control, read });
    return field(label, control, hint);
  }

  /** The fields that are filled in. Marks those that cannot be read, and throws an error that lists them. */
  values() {
    const values = {};
    const problems = [];
    for (const { name, label, control, read } of this.#fields) {
      control.ariaInvalid = null;
      const text = control.value.trim();
      try {
        if (text) values[name] = read(control.tagName === "TEXTAREA" ? control.value : text);
      } catch (error) {
        control.ariaInvalid = "true";
        problems.push({ path: label, message: error.message });
      }
    }
    if (problems.length) throw Object.assign(new Error(`${problems[0].path}: ${problems[0].message}`), { problems });
    return values;
  }
}
