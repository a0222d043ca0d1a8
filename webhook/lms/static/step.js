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
  });
}

// A browser may refuse a frame any one of the places, and then throws.
async function ifAllowed(attempt) {
  try {
    return await attempt();
  } catch {
    return null;
  }
}

const steps = {
  async login() {
    await ifAllowed(() => sessionStorage.setItem(data.key, data.proof));
    await ifAllowed(() => askPlatform("lti.put_data", { value: data.proof }));
    location.replace(data.next);
  },
  async launch() {
    form.proof.value =
      (await ifAllowed(() => sessionStorage.getItem(data.key))) ??
      (await ifAllowed(() => askPlatform("lti.get_data"))) ??
      "";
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
