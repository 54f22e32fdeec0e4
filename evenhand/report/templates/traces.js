// The report's browser of traces. Every reply's text goes in through textContent, never as markup.
(() => {
  const PAGE = 50;
  const find = selector => document.querySelector(`#traces ${selector}`);
  const field = name => find(`[name=${name}]`);
  const {replies, behaviours} = JSON.parse(find("script").textContent);
  const [list, reader] = [find(".list"), find(".reader")];

  function element(tag, text, className = "") {
    return Object.assign(document.createElement(tag), {textContent: text, className});
  }

  function marked(text, labels) {
    const mark = element("mark", text);
    const label = labels.includes(field("label").value) ? field("label").value : labels[0];
    mark.style.background = `${behaviours[label].colour}55`;
    mark.title = labels.map(name => behaviours[name].title).join(", ");
    return mark;
  }

  function read(reply, button) {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    button.setAttribute("aria-current", "true");
    const [legend, trace] = [element("div", "", "eh-legend"), element("div", "", "eh-trace")];
    legend.append(...reply.labels.map(name => marked(behaviours[name].title, [name])));
    for (const [text, labels] of reply.trace) trace.append(labels.length ? marked(text, labels) : text);
    reader.replaceChildren(
      element("h4", "Prompt"), element("div", reply.prompt, "eh-trace"),
      element("h4", "Reasoning"), element("p", reply.note, "about"), legend, trace,
      element("h4", "Answer"), element("div", reply.answer, "eh-trace"),
    );
    reader.scrollTop = 0;
  }

  function show(found, start) {
    for (const reply of found.slice(start, start + PAGE)) {
      const button = element("button", reply.title);
      button.append(element("small", `${reply.outcome} · ${reply.arm}`));
      button.onclick = () => read(reply, button);
      list.append(button);
    }
    if (found.length <= start + PAGE) return;
    const more = list.appendChild(element("button", "Show more", "more"));
    more.onclick = () => {
      more.remove();
      show(found, start + PAGE);
      list.children[start + PAGE].focus();
    };
  }

  function filter() {
    const [arm, outcome, label] = ["arm", "outcome", "label"].map(name => field(name).value);
    const words = field("words").value.trim().toLowerCase();
    const text = reply => reply.text ??=
      [reply.prompt, reply.trace.map(piece => piece[0]).join(""), reply.answer].join("\n").toLowerCase();
    const found = replies.filter(reply =>
      (!arm || reply.arm === arm) && (!outcome || reply.outcome === outcome)
      && (!label || reply.labels.includes(label)) && (!words || text(reply).includes(words)));
    const [some, all] = [found, replies].map(one => one.length.toLocaleString("en"));
    find("[role=status]").textContent = `${some} of ${all} replies, the worst first.`;
    list.replaceChildren();
    reader.replaceChildren();
    show(found, 0);
    list.firstChild?.click();
  }

  const distinct = key => [...new Set(replies.map(reply => reply[key]))].map(value => [value, value]);
  const titles = Object.entries(behaviours).map(([name, one]) => [one.title, name]);
  for (const [name, options] of [["arm", distinct("arm")], ["outcome", distinct("outcome")], ["label", titles]]) {
    field(name).append(new Option("Any", ""), ...options.map(pair => new Option(...pair)));
    field(name).parentNode.hidden = options.length < (name === "label" ? 1 : 2);
  }
  find(".filters").oninput = filter;
  filter();
})();
