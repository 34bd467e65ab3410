type Scalar = string | number | boolean;
export type Query = Record<string, Scalar | readonly string[] | null | undefined>;

export class ApiError extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }

  /** Whether the same request may well succeed later. */
  get isPassing(): boolean {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

interface Options {
  method?: string;
  query?: Query;
  body?: Blob;
  signal?: AbortSignal;
}

/** The public HTTP API. Paths are relative, so the console also works behind a path prefix. */
export class Api {
  constructor(
    private readonly key: string,
    private readonly onRefused: (why: string) => void = () => {},
    private readonly base = "v1/",
  ) {}

  inSpace(space: string): Api {
    return new Api(this.key, this.onRefused, `v1/spaces/${encodeURIComponent(space)}/`);
  }

  async get<T>(path: string, query?: Query, signal?: AbortSignal): Promise<T> {
    return bodyOf(await this.send(path, { query, signal }));
  }

  async post<T>(path: string, fields: object): Promise<T> {
    const body = new Blob([JSON.stringify(fields)], { type: "application/json" });
    return bodyOf(await this.send(path, { method: "POST", body }));
  }

  async send(path: string, { query = {}, ...options }: Options): Promise<Response> {
    const headers = { Authorization: `Bearer ${this.key}` };
    const url = this.base + path + queryString(query);
    const response = await fetch(url, { ...options, headers, cache: "no-store" }).catch((error) => {
      throw options.signal?.aborted ? error : new ApiError("The server cannot be reached.", 0);
    });
    if (response.ok) return response;
    const problem = await response.json().catch(() => ({}));
    const detail = problem.detail ?? `The server answered ${response.status}.`;
    if (response.status === 401) this.onRefused(detail);
    throw new ApiError(detail, response.status);
  }
}

export function bodyOf<T>(response: Response): Promise<T> {
  return response.json().catch(() => {
    throw new ApiError("The server’s answer was cut short.", 0);
  });
}

/** A list goes as JSON, so that a name may hold a comma or start with a bracket. */
function queryString(query: Query): string {
  const pairs = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (Array.isArray(value)) {
      if (value.length) pairs.set(name, JSON.stringify(value));
    } else if (value != null && value !== "") pairs.set(name, String(value));
  }
  return pairs.size ? `?${pairs}` : "";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
