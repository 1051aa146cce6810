// Draws every shape with WebGL. The triangles are uploaded once, and a frame sends only the bodies' poses.
import type { Body, Mouth, Scene } from "ledge-physics";
import type { Camera } from "./camera.ts";
import { Mesh, VERTEX_WORDS } from "./mesh.ts";

/** Poses in one row of their texture. */
const ROW = 1024;
/** Metres. The width with which segments are drawn. */
const LINE = 0.1;

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 corner;  // x, y and the body's index.
layout(location = 1) in vec4 color;
layout(location = 2) in vec2 place;
uniform highp sampler2D poses;  // x, y, angle, and 1 if the body is drawn from these triangles.
uniform vec4 view;              // The centre and the scale.
uniform vec4 mouth;             // A point and a normal. With a zero normal, nothing is cut.
out vec4 tint;
out vec3 spot;
void main() {
  int body = int(corner.z);
  vec4 pose = texelFetch(poses, ivec2(body % ${String(ROW)}, body / ${String(ROW)}), 0);
  float c = cos(pose.z), s = sin(pose.z);
  vec2 point = pose.xy + mat2(c, s, -s, c) * corner.xy;
  bool isShown = pose.w > 0.0 || mouth.zw != vec2(0);
  gl_Position = vec4(isShown ? (point - view.xy) * view.zw : vec2(2), 0, 1);
  tint = color.wzyx;
  spot = vec3(place, dot(point - mouth.xy, mouth.zw));
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec4 tint;
in vec3 spot;
out vec4 pixel;
void main() {
  float reach = length(spot.xy), blur = max(fwidth(reach), 1e-6);
  float cover = clamp((1.0 - reach) / blur + 0.5, 0.0, 1.0) * step(0.0, spot.z);
  // A dot shows how a ball turns.
  float mark = tint.a * clamp((0.16 - distance(spot.xy, vec2(0.58, 0))) / blur, 0.0, 1.0);
  pixel = vec4(tint.rgb * (1.0 - 0.3 * mark), 1) * tint.a * cover;
}`;

export class Painter {
  readonly #gl: WebGL2RenderingContext;
  #program!: WebGLProgram;
  #level!: { buffer: WebGLBuffer; count: number };
  #passing!: WebGLBuffer;
  #poses = new Float32Array(4 * ROW);
  /** For each body's index, the generation that has triangles. */
  #meshed: number[] = [];
  /** Bodies that a script may teleport or disable with no word of it in `movedBodies`: those with names. */
  #named: Body[] = [];
  #bodyCount = 0;
  #isStale = true;

  constructor(canvas: HTMLCanvasElement) {
    const gl = canvas.getContext("webgl2", { depth: false });
    if (!gl) throw new Error("The playground needs WebGL 2, which this browser has turned off.");
    this.#gl = gl;
    this.#prepare();
    // A phone takes the context from a tab in the background.
    canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault();
    });
    canvas.addEventListener("webglcontextrestored", () => {
      this.#prepare();
    });
  }

  #prepare(): void {
    const gl = this.#gl;
    this.#program = gl.createProgram();
    for (const [type, text] of [
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
    ] as const) {
      const shader = gl.createShader(type)!;
      gl.shaderSource(shader, text);
      gl.compileShader(shader);
      gl.attachShader(this.#program, shader);
    }
    gl.linkProgram(this.#program);
    gl.useProgram(this.#program);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    this.#level = { buffer: gl.createBuffer(), count: 0 };
    this.#passing = gl.createBuffer();
    this.#isStale = true;
  }

  /** Call it when the scene has been replaced or rewound. */
  forget(): void {
    this.#isStale = true;
  }

  /** Call it after each step. */
  follow(scene: Scene): void {
    const moved = scene.world.movedBodies();
    if (scene.reshaped.length > 0) this.#isStale = true;
    for (let i = 0; i < moved.count; i++) {
      const index = moved.indices[i]!;
      if (this.#meshed[index] !== moved.body(i).generation) this.#isStale = true;
      for (let j = 0; j < 3; j++) this.#poses[4 * index + j] = moved.poses[3 * i + j]!;
    }
  }

  draw(scene: Scene, camera: Camera): void {
    const gl = this.#gl;
    const { passages } = scene.world.portals;
    if (this.#isStale || scene.world.stats().bodies - passages.length !== this.#bodyCount)
      this.#remake(scene, passages.length);
    for (const body of this.#named) this.#place(body, body.exists && body.isEnabled);
    const halves = passages.flatMap(({ body, image, entry, exit, isInMouth }): [Body, Mouth][] =>
      isInMouth
        ? [
            [body, entry],
            [image, exit],
          ]
        : [],
    );
    for (const [body] of halves) this.#place(body, false);

    gl.viewport(0, 0, gl.canvas.width, gl.canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, ROW, this.#poses.length / (4 * ROW), 0, gl.RGBA, gl.FLOAT, this.#poses);
    const { center, scale, width, height, down } = camera;
    gl.uniform4f(
      gl.getUniformLocation(this.#program, "view"),
      center.x,
      center.y,
      (2 * scale) / width,
      (-2 * down * scale) / height,
    );
    this.#drawBuffer(this.#level.buffer, this.#level.count);
    // A body in a portal is drawn twice, each time in front of one mouth.
    for (const [body, mouth] of halves) {
      const mesh = new Mesh();
      mesh.add(scene, body, false, LINE * scene.world.unitsPerMeter);
      this.#upload(this.#passing, mesh);
      this.#drawBuffer(this.#passing, mesh.count, mouth);
    }
    for (const { body } of passages) this.#place(body, true);
  }

  #remake(scene: Scene, images: number): void {
    const { world } = scene;
    const all = world.bodies;
    const bodies = all.filter((body) => body.source === body);
    const mesh = new Mesh();
    // Water and other sensors are laid over what is in them.
    for (const sensors of [false, true])
      for (const body of bodies) mesh.add(scene, body, sensors, LINE * world.unitsPerMeter);
    this.#upload(this.#level.buffer, mesh);
    this.#level.count = mesh.count;
    this.#meshed = [];
    for (const body of bodies) {
      this.#meshed[body.index] = body.generation;
      this.#place(body, body.isEnabled);
    }
    this.#named = bodies.filter((body) => scene.nameOfBody(body) !== "");
    this.#bodyCount = all.length - images;
    this.#isStale = false;
  }

  #place(body: Body, isShown: boolean): void {
    const at = 4 * body.index;
    if (at >= this.#poses.length) {
      const poses = new Float32Array(4 * ROW * Math.ceil((2 * body.index + 1) / ROW));
      poses.set(this.#poses);
      this.#poses = poses;
    }
    if (!body.exists) {
      this.#isStale = true;
      return;
    }
    const { position, angle } = body.pose;
    this.#poses.set([position.x, position.y, angle, isShown ? 1 : 0], at);
  }

  #upload(buffer: WebGLBuffer, mesh: Mesh): void {
    const gl = this.#gl;
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, mesh.words.subarray(0, mesh.count * VERTEX_WORDS), gl.DYNAMIC_DRAW);
  }

  #drawBuffer(buffer: WebGLBuffer, count: number, mouth?: Mouth): void {
    const gl = this.#gl;
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 4 * VERTEX_WORDS, 0);
    gl.vertexAttribPointer(1, 4, gl.UNSIGNED_BYTE, true, 4 * VERTEX_WORDS, 12);
    gl.vertexAttribPointer(2, 2, gl.FLOAT, false, 4 * VERTEX_WORDS, 16);
    for (const attribute of [0, 1, 2]) gl.enableVertexAttribArray(attribute);
    const cut = mouth
      ? [mouth.position.x, mouth.position.y, Math.cos(mouth.angle), Math.sin(mouth.angle)]
      : [0, 0, 0, 0];
    gl.uniform4fv(gl.getUniformLocation(this.#program, "mouth"), cut);
    gl.drawArrays(gl.TRIANGLES, 0, count);
  }
}
