"""What `init` and `migrate` put on a project's page. Callers that write hold the queue lock."""

from vault_core.notes import document as documents
from vault_core.notes import layout, markdown, page
from vault_core.notes.layout import Project
from vault_core.session import briefs, vaults
from vault_core.state import todo

# By "name", which is the page's title, or by section: "goal", "description", "stack" and "constraints".
About = dict[str, str | list[str]]


def _document(project: Project) -> documents.Document:
    data = vaults.read(project.vault, project.page) or b""
    return documents.parse(layout.text_to_rewrite(project.vault, project.page, data))


def read(project: Project) -> About:
    """What the page says, without the title that it was made with."""
    title = markdown.unescape(_document(project).title)
    about = {"name": "" if title == project.name else title, **vars(page.read(project))}
    return {key: value for key, value in about.items() if value}


def write(project: Project, changes: About) -> None:
    """Change these parts of a page that exists, and have it committed."""
    todo.commit(project.vault, [project.page])
    document = _document(project)
    if "name" in changes:
        document.title = markdown.escape(str(changes["name"] or project.name))
        layout.write(project.vault, project.page, documents.render(document).encode())
    page.update(project, sections={key: value for key, value in changes.items() if key != "name"})
    briefs.refresh(project)
