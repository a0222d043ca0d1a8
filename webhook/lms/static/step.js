// The steps of an LTI exchange that only the browser can take.
const data = document.getElementById("step").dataset;
const form = document.forms[0];
// Canvas's mobile apps never answer.
const PATIENCE_MS = 2000;

// Platform storage: the LMS's own window keeps a value for us.
function askPlatform(subject, more) {
  if (!data.target) return null;
  return new Promise((resolve) => {
    const id = `${subject} ${data.key}`;
    addEventListener("message", ({ origin, data: answer }) => {
      const ours = answer?.message_id === id && answer.subject === `${subject}.response`;
      if (ours && origin === data.origin) resolve(answer.value);
    });
    setTimeout(resolve, PATIENCE_MS);
    const platform = opener ?? parent;
    const frame = data.target === "_parent" ? platform : platform.frames[data.target];
    frame.postMessage({ subject, message_id: id, key: data.key, ...more }, data.origin);
  }).catch(() => null); // there is no such frame
}

// Moodle has no platform storage, but a frame's name outlasts its pages whatever the browser
// blocks. Only the LMS may frame us, so no other site can have set or read it.
const framed = parent !== window;
const MARK = ` ${data.key}=`;

const steps = {
  async login() {
    if (framed) window.name += MARK + data.proof;
    await askPlatform("lti.put_data", { value: data.proof });
    location.replace(data.next);
  },
  async launch() {
    const [name, kept] = framed ? window.name.split(MARK) : [window.name];
    window.name = name;
    form.proof.value = kept ?? (await askPlatform("lti.get_data")) ?? "";
    form.submit();
  },
  post() {
    form.submit();
  },
  registered() {
    (opener ?? parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
  },
};
steps[data.step]();
