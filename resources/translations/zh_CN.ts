<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name></name>
    <message>
        <source>Compared by structure: both hold the same, apart from spacing and the order of keys.</source>
        <translation>按结构比较：除空白和键的顺序外，两者内容相同。</translation>
    </message>
    <message>
        <source>Compared by structure, with keys sorted. Changed: {0}</source>
        <translation>按结构比较，键已排序。有变化：{0}</translation>
    </message>
    <message>
        <source>Bytes that aren&apos;t UTF-8 are spelled out.</source>
        <translation>非 UTF-8 字节以转义形式显示。</translation>
    </message>
    <message>
        <source>There are over {0:,} separate changes; save both versions to compare them elsewhere.</source>
        <translation>改动超过 {0:,} 处；请保存两个版本，用其他工具比较。</translation>
    </message>
    <message>
        <source>Versions of over {0} or {1:,} lines are not compared here; save them to compare them elsewhere.</source>
        <translation>超过 {0} 或 {1:,} 行的版本不在此比较；请保存后用其他工具比较。</translation>
    </message>
    <message>
        <source>These binary versions are identical.</source>
        <translation>这两个二进制版本完全相同。</translation>
    </message>
    <message>
        <source>absent</source>
        <translation>不存在</translation>
    </message>
    <message>
        <source>unreadable</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>Binary contents have no lines to compare. Before: {0}. After: {1}.</source>
        <translation>二进制内容无法逐行比较。之前：{0}。之后：{1}。</translation>
    </message>
    <message>
        <source>The two versions are identical.</source>
        <translation>两个版本完全相同。</translation>
    </message>
    <message>
        <source>The newline at the end was added.</source>
        <translation>末尾添加了换行符。</translation>
    </message>
    <message>
        <source>The newline at the end was removed.</source>
        <translation>末尾的换行符已移除。</translation>
    </message>
    <message>
        <source>{0}, line {1}</source>
        <translation>{0}，第 {1} 行</translation>
    </message>
    <message>
        <source>{0} in {1}</source>
        <translation>{1} 中的 {0}</translation>
    </message>
    <message>
        <source>An earlier version of {0}</source>
        <translation>{0} 的早期版本</translation>
    </message>
    <message>
        <source>{0} in the workspace</source>
        <translation>工作区中的 {0}</translation>
    </message>
    <message>
        <source>{0} holds what looks like a credential ({1}): {2} on line {3}.</source>
        <translation>{0} 含有疑似凭据（{1}）：第 {3} 行的 {2}。</translation>
    </message>
    <message>
        <source>{0} holds what looks like {4:,} credentials ({1}): {2} on line {3}.</source>
        <translation>{0} 含有 {4:,} 处疑似凭据（{1}）：第 {3} 行的 {2}。</translation>
    </message>
    <message>
        <source>{0} says “{1}” (a heuristic).</source>
        <translation>{0} 中写着“{1}”（启发式判断）。</translation>
    </message>
    <message>
        <source>private key</source>
        <translation>私钥</translation>
    </message>
    <message>
        <source>password or key</source>
        <translation>密码或密钥</translation>
    </message>
    <message>
        <source>{0} API key</source>
        <translation>{0} API 密钥</translation>
    </message>
    <message>
        <source>{0} token</source>
        <translation>{0} 令牌</translation>
    </message>
    <message>
        <source>bearer token</source>
        <translation>Bearer 令牌</translation>
    </message>
    <message>
        <source>AWS access key</source>
        <translation>AWS 访问密钥</translation>
    </message>
    <message>
        <source>password in a URL</source>
        <translation>URL 中的密码</translation>
    </message>
    <message>
        <source>JSON Web Token</source>
        <translation>JSON Web 令牌</translation>
    </message>
    <message>
        <source>Square OAuth secret</source>
        <translation>Square OAuth 密钥</translation>
    </message>
    <message>
        <source>Reading threads</source>
        <translation>正在读取线程</translation>
    </message>
    <message>
        <source>Thread {0}: {1}</source>
        <translation>线程 {0}：{1}</translation>
    </message>
    <message>
        <source>Working out the routes</source>
        <translation>正在推断路由</translation>
    </message>
    <message>
        <source>The metadata of 1 thread holds a credential: {0} = {1}.</source>
        <translation>1 个线程的元数据含有凭据：{0} = {1}。</translation>
    </message>
    <message>
        <source>The metadata of {2:,} threads holds a credential: {0} = {1}.</source>
        <translation>{2:,} 个线程的元数据含有凭据：{0} = {1}。</translation>
    </message>
    <message>
        <source>Thread {0}</source>
        <translation>线程 {0}</translation>
    </message>
    <message>
        <source>At step {0}, calls changed {1} at the same time, and only one change was kept.</source>
        <translation>在第 {0} 步，多个调用同时修改了 {1}，只有一处更改被保留。</translation>
    </message>
    <message>
        <source>At step {0}, {1} deleted {2}</source>
        <translation>在第 {0} 步，{1} 删除了 {2}</translation>
    </message>
    <message>
        <source>At step {0}, {1} edited {2}</source>
        <translation>在第 {0} 步，{1} 编辑了 {2}</translation>
    </message>
    <message>
        <source>At step {0}, {1} wrote {2}</source>
        <translation>在第 {0} 步，{1} 写入了 {2}</translation>
    </message>
    <message>
        <source>{0}, but the deletion never reached the agent that called it.</source>
        <translation>{0}，但这次删除没有传回调用它的智能体。</translation>
    </message>
    <message>
        <source>another subagent</source>
        <translation>另一个子智能体</translation>
    </message>
    <message>
        <source>another call</source>
        <translation>另一个调用</translation>
    </message>
    <message>
        <source>{0}, but {1}, running at the same time, put back its old copy.</source>
        <translation>{0}，但同时运行的{1} 又放回了旧副本。</translation>
    </message>
    <message>
        <source>{0}, but {1}, running at the same time, deleted it.</source>
        <translation>{0}，但同时运行的{1} 删除了它。</translation>
    </message>
    <message>
        <source>{0}, but {1}, running at the same time, wrote {2}.</source>
        <translation>{0}，但同时运行的{1} 写入了 {2}。</translation>
    </message>
    <message>
        <source>{0}, but {1}, running at the same time, replaced it.</source>
        <translation>{0}，但同时运行的{1} 替换了它。</translation>
    </message>
    <message>
        <source>What is still there</source>
        <translation>仍然存在的内容</translation>
    </message>
    <message>
        <source>the version that was lost</source>
        <translation>丢失的版本</translation>
    </message>
    <message>
        <source>The lost version, beside what was kept</source>
        <translation>丢失的版本与保留版本的对比</translation>
    </message>
    <message>
        <source>Steps in its history are missing</source>
        <translation>历史中缺少部分步骤</translation>
    </message>
    <message>
        <source>Steps before step {0} are missing</source>
        <translation>第 {0} 步之前的步骤缺失</translation>
    </message>
    <message>
        <source>The changes saved before step {0} are missing</source>
        <translation>第 {0} 步之前保存的更改已缺失</translation>
    </message>
    <message>
        <source>the conversation</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>the files</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>the field {0}</source>
        <translation>字段 {0}</translation>
    </message>
    <message>
        <source>{0}. The thread&apos;s present files and conversation don&apos;t depend on them.</source>
        <translation>{0}。线程当前的文件和对话不依赖这些步骤。</translation>
    </message>
    <message>
        <source>{0}, so this thread has lost what they added to {1}.</source>
        <translation>{0}，因此该线程丢失了它们写入{1}的内容。</translation>
    </message>
    <message>
        <source>The saver keeps only the latest step, so this thread has lost the changes to {0}.</source>
        <translation>保存器只保留最新一步，因此该线程丢失了对{0}的更改。</translation>
    </message>
    <message>
        <source>The first step after the gap</source>
        <translation>缺口之后的第一步</translation>
    </message>
    <message>
        <source>The thread</source>
        <translation>该线程</translation>
    </message>
    <message>
        <source>A branch made after step {0} may show another branch&apos;s {1}.</source>
        <translation>第 {0} 步之后创建的分支可能显示另一分支的 {1}。</translation>
    </message>
    <message>
        <source>At step {0}, {1} got different contents at once, in an unknown order.</source>
        <translation>在第 {0} 步，{1} 同时被写入不同内容，先后顺序未知。</translation>
    </message>
    <message>
        <source>At step {0}, several nodes wrote to the field {1} at once, and their order wasn&apos;t saved.</source>
        <translation>在第 {0} 步，多个节点同时写入了字段 {1}，而它们的顺序没有保存。</translation>
    </message>
    <message>
        <source>The step as it reads back</source>
        <translation>读回时的这一步</translation>
    </message>
    <message>
        <source>The file as it reads back</source>
        <translation>读回的文件</translation>
    </message>
    <message>
        <source>{0}, which no namespace like {1} holds any more.</source>
        <translation>{0}，而形如 {1} 的命名空间中都已没有该内容。</translation>
    </message>
    <message>
        <source>The loaded memory {0} wasn&apos;t compared in some threads: its route leads to {1}, and they don&apos;t record what fills that.</source>
        <translation>部分线程中已加载的记忆 {0} 未作比较：它的路由指向 {1}，而这些线程没有记录其中占位符的值。</translation>
    </message>
    <message>
        <source>The loaded memory {0} takes the given default route, but isn&apos;t among the threads&apos; own files.</source>
        <translation>已加载的记忆 {0} 走指定的默认路由，但不在这些线程自己的文件中。</translation>
    </message>
    <message>
        <source>It isn&apos;t known where the loaded memory {0} is kept; give its route.</source>
        <translation>无法得知已加载的记忆 {0} 存放在何处；请指定它的路由。</translation>
    </message>
    <message>
        <source>as the thread loaded it</source>
        <translation>线程加载时的内容</translation>
    </message>
    <message>
        <source>The copy in thread {0}</source>
        <translation>线程 {0} 中的副本</translation>
    </message>
    <message>
        <source>1 thread still has an old copy of {0}</source>
        <translation>1 个线程仍持有 {0} 的旧副本</translation>
    </message>
    <message>
        <source>{0:,} threads still have an old copy of {1}</source>
        <translation>{0:,} 个线程仍持有 {1} 的旧副本</translation>
    </message>
    <message>
        <source>{0}, which has since been deleted from {1}.</source>
        <translation>{0}，而原件已从 {1} 中删除。</translation>
    </message>
    <message>
        <source>{0}, which has since been changed in {1}.</source>
        <translation>{0}，而 {1} 中的原件已被修改。</translation>
    </message>
    <message>
        <source>No route confirms that it came from there; only the key fits.</source>
        <translation>没有路由能证实它来自那里，只是键相符。</translation>
    </message>
    <message>
        <source>The route {0} never matches: {1}.</source>
        <translation>路由 {0} 永远不会匹配：{1}。</translation>
    </message>
    <message>
        <source>it has no leading slash</source>
        <translation>它缺少开头的斜杠</translation>
    </message>
    <message>
        <source>paths are tidied first, so none starts that way; {0}/ would match</source>
        <translation>路径会先被规范化，不会以这种形式开头；{0}/ 才能匹配</translation>
    </message>
    <message>
        <source>a route is a plain prefix, with no wildcards or placeholders</source>
        <translation>路由只是普通前缀，不支持通配符或占位符</translation>
    </message>
    <message>
        <source>{0} is tried first, and takes the same paths</source>
        <translation>{0} 会先被尝试，并匹配相同的路径</translation>
    </message>
    <message>
        <source>Files under {0}, such as {1}, stayed in their threads, and no write is known to have reached {2} that way. The agent may not have this route, or have it without its leading slash.</source>
        <translation>{0} 下的文件（如 {1}）都留在了各自的线程中，未发现有写入经此到达 {2}。智能体可能没有这条路由，或者路由缺少开头的斜杠。</translation>
    </message>
    <message>
        <source>{0} stayed in the thread that wrote it, and no known route leads it to a lasting place.</source>
        <translation>{0} 留在了写入它的线程中，没有已知路由将它写入持久的位置。</translation>
    </message>
    <message>
        <source>{0} stayed in the {1:,} threads that wrote it, and no known route leads it to a lasting place.</source>
        <translation>{0} 留在了写入它的 {1:,} 个线程中，没有已知路由将它写入持久的位置。</translation>
    </message>
    <message>
        <source>A later thread looked for it in vain.</source>
        <translation>后来有线程查找过它，但没有找到。</translation>
    </message>
    <message>
        <source>Thread {0}, which looked for it</source>
        <translation>查找过它的线程 {0}</translation>
    </message>
    <message>
        <source>{0} in thread {1}</source>
        <translation>线程 {1} 中的 {0}</translation>
    </message>
    <message>
        <source>{0} stayed in this thread, though other writes under {1} went to {2}.</source>
        <translation>{0} 留在了此线程中，而 {1} 下的其他写入都去了 {2}。</translation>
    </message>
    <message>
        <source>{0} stayed in this thread; only paths under {1} go to {2}.</source>
        <translation>{0} 留在了此线程中；只有 {1} 下的路径才会写入 {2}。</translation>
    </message>
    <message>
        <source>The file</source>
        <translation>该文件</translation>
    </message>
    <message>
        <source>{0}, written for {1}</source>
        <translation>{0}，为 {1} 写入</translation>
    </message>
    <message>
        <source>{0} showed {1} to a thread that uses {2}. Going by the keys, that came from {3}.</source>
        <translation>{0} 向使用 {2} 的线程显示了 {1}。从键来看，这些内容来自 {3}。</translation>
    </message>
    <message>
        <source>The listing in thread {0}</source>
        <translation>线程 {0} 中的列表</translation>
    </message>
    <message>
        <source>Items under {0} have expired, and can still be read: {1:,} in all.</source>
        <translation>{0} 下有条目已过期但仍可读取，共 {1:,} 个。</translation>
    </message>
    <message>
        <source>1 item in {0} has expired, and can still be read.</source>
        <translation>{0} 中有 1 个条目已过期，但仍可读取。</translation>
    </message>
    <message>
        <source>{1:,} items in {0} have expired, and can still be read.</source>
        <translation>{0} 中有 {1:,} 个条目已过期，但仍可读取。</translation>
    </message>
    <message>
        <source>In {0}, a search by meaning can never return what has no vector ({1:,}): {2}.</source>
        <translation>在 {0} 中，没有向量的条目（{1:,} 个）永远不会被语义搜索返回：{2}。</translation>
    </message>
    <message>
        <source>In {0}, what was written after it was embedded ({1:,}) may be found by its old text: {2}.</source>
        <translation>在 {0} 中，生成向量之后又被改写的条目（{1:,} 个）可能按旧文本被找到：{2}。</translation>
    </message>
    <message>
        <source>{0} keeps {1} of embeddings for what is no longer there: {2}.</source>
        <translation>{0} 仍为已不存在的条目保留着 {1} 的嵌入向量：{2}。</translation>
    </message>
    <message>
        <source>1 file</source>
        <translation>1 个文件</translation>
    </message>
    <message>
        <source>{0:,} files</source>
        <translation>{0:,} 个文件</translation>
    </message>
    <message>
        <source>its value has no text under &quot;content&quot;, so it can&apos;t be read as a file</source>
        <translation>它的值在 &quot;content&quot; 下没有文本，无法作为文件读取</translation>
    </message>
    <message>
        <source>Threads of {0} write to {1}, and see what the others keep there.</source>
        <translation>{0} 的线程都写入 {1}，并能看到其他人存在那里的内容。</translation>
    </message>
    <message>
        <source>The users are inferred from what else those threads wrote and loaded.</source>
        <translation>这些用户是根据各线程写入和加载的其他内容推断的。</translation>
    </message>
    <message>
        <source>1 thread began before {1} existed, and still goes without it.</source>
        <translation>有 1 个线程在 {1} 出现之前就已开始，至今仍未加载它。</translation>
    </message>
    <message>
        <source>{0:,} threads began before {1} existed, and still go without it.</source>
        <translation>有 {0:,} 个线程在 {1} 出现之前就已开始，至今仍未加载它。</translation>
    </message>
    <message>
        <source>the workspace</source>
        <translation>工作区</translation>
    </message>
    <message>
        <source>No thread has loaded {0}.</source>
        <translation>没有线程加载过 {0}。</translation>
    </message>
    <message>
        <source>It is newer than the threads that found no memory file, so a new thread may.</source>
        <translation>它比那些没找到记忆文件的线程更新，新线程也许会加载它。</translation>
    </message>
    <message>
        <source>Threads that could reach it loaded only other files.</source>
        <translation>能访问到它的线程只加载了其他文件。</translation>
    </message>
    <message>
        <source>Threads that asked for memory files got none.</source>
        <translation>请求记忆文件的线程一个也没得到。</translation>
    </message>
    <message>
        <source>No thread has loaded {0}. It is new, or skills= doesn&apos;t lead to {1}.</source>
        <translation>没有线程加载过 {0}。它是新加的，或者 skills= 没有指向 {1}。</translation>
    </message>
    <message>
        <source>it is larger than 10 MB</source>
        <translation>它大于 10 MB</translation>
    </message>
    <message>
        <source>it isn&apos;t UTF-8</source>
        <translation>它不是 UTF-8 编码</translation>
    </message>
    <message>
        <source>it begins with a byte order mark</source>
        <translation>它以字节顺序标记（BOM）开头</translation>
    </message>
    <message>
        <source>it doesn&apos;t begin with front matter between two lines of ---</source>
        <translation>它的开头没有夹在两行 --- 之间的头部信息</translation>
    </message>
    <message>
        <source>its front matter isn&apos;t a valid YAML mapping</source>
        <translation>它的头部信息不是有效的 YAML 映射</translation>
    </message>
    <message>
        <source>its front matter has no name</source>
        <translation>它的头部信息没有 name</translation>
    </message>
    <message>
        <source>its front matter has no description</source>
        <translation>它的头部信息没有 description</translation>
    </message>
    <message>
        <source>the file must be named SKILL.md, in capitals</source>
        <translation>文件必须命名为大写的 SKILL.md</translation>
    </message>
    <message>
        <source>{0} has the same name, and takes its place</source>
        <translation>{0} 与它同名，并取代了它</translation>
    </message>
    <message>
        <source>it isn&apos;t exactly one folder below {0}</source>
        <translation>它不是正好位于 {0} 的下一层文件夹中</translation>
    </message>
    <message>
        <source>threads that asked for skills got none, so skills= doesn&apos;t lead to {0}</source>
        <translation>请求技能的线程一个也没得到，可见 skills= 没有指向 {0}</translation>
    </message>
    <message>
        <source>The skill {0} is skipped: {1}.</source>
        <translation>技能 {0} 被跳过：{1}。</translation>
    </message>
    <message>
        <source>The skill {0} was added after {1} had loaded the list of skills.</source>
        <translation>技能 {0} 是在 {1} 加载技能列表之后才添加的。</translation>
    </message>
    <message>
        <source>The skill {0} has been deleted, but is still offered in {1}.</source>
        <translation>技能 {0} 已被删除，但在 {1} 中仍会提供给模型。</translation>
    </message>
    <message>
        <source>The skill {0} has a new name or description, but is still offered the old way in {1}.</source>
        <translation>技能 {0} 的名称或描述已更改，但在 {1} 中仍按旧内容提供。</translation>
    </message>
    <message>
        <source>it is marked as base64, but isn&apos;t</source>
        <translation>它被标记为 base64，但实际不是</translation>
    </message>
    <message>
        <source>its key doesn&apos;t start with a slash, so it is neither listed nor found</source>
        <translation>它的键不以斜杠开头，因此既列不出也找不到</translation>
    </message>
    <message>
        <source>the file tools look for {0} instead</source>
        <translation>文件工具查找的是 {0}</translation>
    </message>
    <message>
        <source>The agent can&apos;t use {0} in {1}: {2}.</source>
        <translation>智能体无法使用 {1} 中的 {0}：{2}。</translation>
    </message>
    <message>
        <source>{0} holds {1} ({2}) of oversized results, pictures or summaries that the agent moved out of its conversations.</source>
        <translation>{0} 中有 {1}（{2}）是智能体从对话中转存出来的超大结果、图片或摘要。</translation>
    </message>
    <message>
        <source>{0} in {1} has a &quot;content&quot; that isn&apos;t text, which makes grep and glob fail for every file in {2}.</source>
        <translation>{1} 中的 {0} 的 &quot;content&quot; 不是文本，这会使 grep 和 glob 对 {2} 中的所有文件都失败。</translation>
    </message>
    <message>
        <source>An agent that uses {0} lists {1}, but can&apos;t read it, since it is further down, in {2}.</source>
        <translation>使用 {0} 的智能体能列出 {1}，却无法读取，因为它位于更下层的 {2} 中。</translation>
    </message>
    <message>
        <source>In {0}, {1} have the same text.</source>
        <translation>在 {0} 中，{1} 的文本相同。</translation>
    </message>
    <message>
        <source>Only the first {0} of {1} were checked.</source>
        <translation>只检查了 {1} 的前 {0}。</translation>
    </message>
    <message>
        <source>The workspace {0}</source>
        <translation>工作区 {0}</translation>
    </message>
    <message>
        <source>image not loaded: {0}</source>
        <translation>图片未加载：{0}</translation>
    </message>
    <message>
        <source>the thread&apos;s own files</source>
        <translation>线程自己的文件</translation>
    </message>
    <message>
        <source>the Store</source>
        <translation>Store</translation>
    </message>
    <message>
        <source>the disk</source>
        <translation>磁盘</translation>
    </message>
    <message>
        <source>Key {0} in namespace {1}</source>
        <translation>命名空间 {1} 中的键 {0}</translation>
    </message>
    <message>
        <source>subagent {0}</source>
        <translation>子智能体 {0}</translation>
    </message>
    <message>
        <source>a subagent</source>
        <translation>某个子智能体</translation>
    </message>
    <message>
        <source>another branch</source>
        <translation>另一个分支</translation>
    </message>
    <message>
        <source>loaded memory</source>
        <translation>已加载的记忆</translation>
    </message>
    <message>
        <source>result of {0}</source>
        <translation>{0} 的结果</translation>
    </message>
    <message>
        <source>tool result</source>
        <translation>工具结果</translation>
    </message>
    <message>
        <source>prompt</source>
        <translation>提示词</translation>
    </message>
    <message>
        <source>call to {0}</source>
        <translation>对 {0} 的调用</translation>
    </message>
    <message>
        <source>user&apos;s message</source>
        <translation>用户的消息</translation>
    </message>
    <message>
        <source>agent&apos;s reply</source>
        <translation>智能体的回复</translation>
    </message>
    <message>
        <source>system message</source>
        <translation>系统消息</translation>
    </message>
    <message>
        <source>the main agent</source>
        <translation>主智能体</translation>
    </message>
    <message>
        <source>an unknown date</source>
        <translation>未知日期</translation>
    </message>
    <message>
        <source>{0} and {1:,} more</source>
        <translation>{0} 及另外 {1:,} 个</translation>
    </message>
    <message>
        <source>{0} and {1}</source>
        <translation>{0} 和 {1}</translation>
    </message>
    <message>
        <source>The field filter {0!r} has no name; type it like kind or kind=note.</source>
        <translation>字段筛选条件 {0!r} 缺少名称；请按 kind 或 kind=note 的形式输入。</translation>
    </message>
    <message>
        <source>The pattern {0!r} repeats too often; use * or + in place of the count.</source>
        <translation>正则表达式 {0!r} 的重复次数过多；请用 * 或 + 代替次数。</translation>
    </message>
    <message>
        <source>{0!r} is not a valid pattern ({1}); correct it, or search for it as plain text.</source>
        <translation>{0!r} 不是有效的正则表达式（{1}）；请更正，或按纯文本搜索。</translation>
    </message>
    <message>
        <source>The pattern {0!r} takes too long on one entry, so the search stopped; avoid repeats within repeats, such as (a+)+.</source>
        <translation>正则表达式 {0!r} 在某一项上耗时过长，搜索已停止；请避免 (a+)+ 这样的嵌套重复。</translation>
    </message>
    <message>
        <source>its key ends that path; no route confirms it</source>
        <translation>它的键与该路径的结尾一致，但没有路由能证实</translation>
    </message>
    <message>
        <source>Only its name was searched, since it is over {0}.</source>
        <translation>它超过 {0}，因此只搜索了名称。</translation>
    </message>
    <message>
        <source>Searching thread files</source>
        <translation>正在搜索线程文件</translation>
    </message>
    <message>
        <source>Searching conversations</source>
        <translation>正在搜索对话</translation>
    </message>
    <message>
        <source>Searching the workspace</source>
        <translation>正在搜索工作区</translation>
    </message>
    <message>
        <source>Searching the Store</source>
        <translation>正在搜索 Store</translation>
    </message>
    <message>
        <source>earlier version, rebuilt from the calls that wrote it</source>
        <translation>早期版本，由写入它的调用重建</translation>
    </message>
    <message>
        <source>a subagent&apos;s version</source>
        <translation>子智能体的版本</translation>
    </message>
    <message>
        <source>earlier version, at step {0}</source>
        <translation>早期版本，第 {0} 步</translation>
    </message>
    <message>
        <source>expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>Expired items</source>
        <translation>过期条目</translation>
    </message>
    <message>
        <source>Evicted results and summaries</source>
        <translation>转存的结果和摘要</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Other records</source>
        <translation>其他记录</translation>
    </message>
    <message>
        <source>Saved steps</source>
        <translation>已保存的步骤</translation>
    </message>
    <message>
        <source>Conversation</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Files, all versions</source>
        <translation>文件（所有版本）</translation>
    </message>
    <message>
        <source>Tool calls</source>
        <translation>工具调用</translation>
    </message>
    <message>
        <source>Other state</source>
        <translation>其他状态</translation>
    </message>
    <message>
        <source>Measuring threads</source>
        <translation>正在统计线程</translation>
    </message>
    <message>
        <source>What the steps wrote</source>
        <translation>各步骤写入的内容</translation>
    </message>
    <message>
        <source>Present files and messages</source>
        <translation>当前的文件和消息</translation>
    </message>
    <message>
        <source>Measuring fields</source>
        <translation>正在统计各字段</translation>
    </message>
    <message>
        <source>{0} of checkpoints can&apos;t be read, and so are under no field.</source>
        <translation>有 {0} 的检查点无法读取，因此未计入任何字段。</translation>
    </message>
    <message>
        <source>Measuring the Store</source>
        <translation>正在统计 Store</translation>
    </message>
    <message>
        <source>Embeddings</source>
        <translation>嵌入向量</translation>
    </message>
    <message>
        <source>Measuring the workspace</source>
        <translation>正在统计工作区</translation>
    </message>
    <message>
        <source>This source doesn&apos;t tell stored sizes, so only present files and messages are counted.</source>
        <translation>此数据源不提供存储大小，因此只统计当前的文件和消息。</translation>
    </message>
    <message>
        <source>History and conversation</source>
        <translation>历史和对话</translation>
    </message>
    <message>
        <source>Everything else</source>
        <translation>其余内容</translation>
    </message>
    <message>
        <source>rebuilt from earlier writes</source>
        <translation>由之前的写入重建</translation>
    </message>
    <message>
        <source>Nothing records what this version held.</source>
        <translation>此版本的内容没有任何记录。</translation>
    </message>
    <message>
        <source>It doesn&apos;t exist at this point.</source>
        <translation>此时它不存在。</translation>
    </message>
    <message>
        <source>now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>checkpoint {0}</source>
        <translation>检查点 {0}</translation>
    </message>
    <message>
        <source>step {0}</source>
        <translation>第 {0} 步</translation>
    </message>
    <message>
        <source>Thread</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>Checkpoint</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>Subagent</source>
        <translation>子智能体</translation>
    </message>
    <message>
        <source>Step</source>
        <translation>步骤</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Call</source>
        <translation>调用</translation>
    </message>
    <message>
        <source>Incomplete</source>
        <translation>不完整</translation>
    </message>
    <message>
        <source>Path</source>
        <translation>路径</translation>
    </message>
    <message>
        <source>Outcome</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Route</source>
        <translation>路由</translation>
    </message>
    <message>
        <source>Place</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>Entry</source>
        <translation>项</translation>
    </message>
    <message>
        <source>Evidence</source>
        <translation>证据</translation>
    </message>
    <message>
        <source>Lost</source>
        <translation>已丢失</translation>
    </message>
    <message>
        <source>Supports</source>
        <translation>支持</translation>
    </message>
    <message>
        <source>Doubt</source>
        <translation>存疑</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>Places that fit</source>
        <translation>相符的位置</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Write</source>
        <translation>写入</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>User</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>Agent</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>System</source>
        <translation>系统</translation>
    </message>
    <message>
        <source>It isn&apos;t in the part of the thread that can be read. {0}</source>
        <translation>它不在线程可读取的部分中。{0}</translation>
    </message>
    <message>
        <source>The thread has no such file at this point.</source>
        <translation>此时线程中没有这个文件。</translation>
    </message>
    <message>
        <source>{0} · now</source>
        <translation>{0} · 当前</translation>
    </message>
    <message>
        <source>The Store has no such item now.</source>
        <translation>Store 中目前没有这个条目。</translation>
    </message>
    <message>
        <source>Namespace</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Created</source>
        <translation>创建时间</translation>
    </message>
    <message>
        <source>Updated</source>
        <translation>更新时间</translation>
    </message>
    <message>
        <source>Expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>Expires</source>
        <translation>过期时间</translation>
    </message>
    <message>
        <source>none: it never expires</source>
        <translation>无：永不过期</translation>
    </message>
    <message>
        <source>not told by this Store</source>
        <translation>此 Store 未提供</translation>
    </message>
    <message>
        <source>Workspace</source>
        <translation>工作区</translation>
    </message>
    <message>
        <source>Modified</source>
        <translation>修改时间</translation>
    </message>
    <message>
        <source>Links to</source>
        <translation>链接到</translation>
    </message>
    <message>
        <source>It links to {0}, which doesn&apos;t exist.</source>
        <translation>它链接到 {0}，但目标不存在。</translation>
    </message>
    <message>
        <source>The workspace has no such file now.</source>
        <translation>工作区中目前没有这个文件。</translation>
    </message>
    <message>
        <source>1 minute</source>
        <translation>1 分钟</translation>
    </message>
    <message>
        <source>{0:g} minutes</source>
        <translation>{0:g} 分钟</translation>
    </message>
    <message>
        <source>1 hour</source>
        <translation>1 小时</translation>
    </message>
    <message>
        <source>{0:g} hours</source>
        <translation>{0:g} 小时</translation>
    </message>
    <message>
        <source>1 day</source>
        <translation>1 天</translation>
    </message>
    <message>
        <source>{0:g} days</source>
        <translation>{0:g} 天</translation>
    </message>
    <message>
        <source>Each thread has its own; choose a thread.</source>
        <translation>每个线程各有一份；请选择线程。</translation>
    </message>
    <message>
        <source>Open the one workspace folder that this route leads to.</source>
        <translation>请只打开此路由指向的那个工作区文件夹。</translation>
    </message>
    <message>
        <source>The writes don&apos;t show how its namespace is chosen; give the route.</source>
        <translation>从写入中看不出命名空间是如何选定的；请指定路由。</translation>
    </message>
    <message>
        <source>name a user</source>
        <translation>请指定用户</translation>
    </message>
    <message>
        <source>choose a thread</source>
        <translation>请选择线程</translation>
    </message>
    <message>
        <source>put its value in the route</source>
        <translation>请在路由中填入它的值</translation>
    </message>
    <message>
        <source>The namespace depends on {0}, which isn&apos;t known here; {1}.</source>
        <translation>命名空间取决于 {0}，而这里无法得知；{1}。</translation>
    </message>
    <message>
        <source>The Store refuses to write to a namespace that starts with langgraph; choose another first label.</source>
        <translation>Store 拒绝写入以 langgraph 开头的命名空间；请换一个首标签。</translation>
    </message>
    <message>
        <source>The Store refuses a namespace with an empty label, so the file tools raise.</source>
        <translation>Store 拒绝含有空标签的命名空间，因此文件工具会抛出异常。</translation>
    </message>
    <message>
        <source>{0} refuses the {1!r} in the label {2!r}, so the file tools raise; hash or encode the id.</source>
        <translation>{0} 拒绝标签 {2!r} 中的 {1!r}，因此文件工具会抛出异常；请对该 ID 做哈希或编码。</translation>
    </message>
    <message>
        <source>No known route leads here, so the agent&apos;s file tools may not reach it.</source>
        <translation>没有已知路由指向这里，智能体的文件工具可能访问不到它。</translation>
    </message>
    <message>
        <source>No known route matches, so it is taken to stay in the thread, as it does by default.</source>
        <translation>没有匹配的已知路由，因此按默认行为视为留在线程中。</translation>
    </message>
    <message>
        <source>given</source>
        <translation>已指定</translation>
    </message>
    <message>
        <source>inferred from earlier writes</source>
        <translation>根据之前的写入推断</translation>
    </message>
    <message>
        <source>{0}, namespace {1}</source>
        <translation>{0}，命名空间 {1}</translation>
    </message>
    <message>
        <source>The default route leads to {0} ({1}).</source>
        <translation>默认路由指向 {0}（{1}）。</translation>
    </message>
    <message>
        <source>The route {0} leads to {1} ({2}).</source>
        <translation>路由 {0} 指向 {1}（{2}）。</translation>
    </message>
    <message>
        <source>Only this thread and its subagents. A new thread starts without it.</source>
        <translation>仅此线程及其子智能体。新线程中不会有它。</translation>
    </message>
    <message>
        <source>Every thread of every user with this route, and any program that can read the folder.</source>
        <translation>使用此路由的所有用户的所有线程，以及能读取该文件夹的任何程序。</translation>
    </message>
    <message>
        <source>the same</source>
        <translation>相同</translation>
    </message>
    <message>
        <source>Different users have written here: {0}.</source>
        <translation>有不同用户在此写入过：{0}。</translation>
    </message>
    <message>
        <source>Only one thread, since the namespace holds the thread&apos;s id.</source>
        <translation>仅一个线程，因为命名空间包含线程 ID。</translation>
    </message>
    <message>
        <source>user {0}</source>
        <translation>用户 {0}</translation>
    </message>
    <message>
        <source>the same user</source>
        <translation>同一用户</translation>
    </message>
    <message>
        <source>Every thread of {0}.</source>
        <translation>{0} 的所有线程。</translation>
    </message>
    <message>
        <source>Every thread of {0}, and no other user&apos;s.</source>
        <translation>{0} 的所有线程，其他用户不可见。</translation>
    </message>
    <message>
        <source>Every thread with {0}.</source>
        <translation>具有 {0} 的所有线程。</translation>
    </message>
    <message>
        <source>Every thread of every user, since the namespace holds no user id.</source>
        <translation>所有用户的所有线程，因为命名空间不含用户 ID。</translation>
    </message>
    <message>
        <source>Every thread that uses this namespace, whoever its user is.</source>
        <translation>使用此命名空间的所有线程，无论属于哪个用户。</translation>
    </message>
    <message>
        <source>To judge by recorded listings, it was also shown to {0}: older Stores search look-alike namespaces too.</source>
        <translation>从记录的列表结果推断，它也曾显示给{0}：旧版 Store 会一并搜索名称相近的命名空间。</translation>
    </message>
    <message>
        <source>the owner of {0}</source>
        <translation>{0} 的所有者</translation>
    </message>
    <message>
        <source>Threads whose route {0} leads to {1} can also list it and search its text.</source>
        <translation>路由 {0} 指向 {1} 的线程也能列出它并搜索其文本。</translation>
    </message>
    <message>
        <source>As long as the thread. Earlier versions stay in its history.</source>
        <translation>与线程同存。早期版本保留在线程历史中。</translation>
    </message>
    <message>
        <source>Until it is deleted.</source>
        <translation>直到被删除。</translation>
    </message>
    <message>
        <source>Until it is deleted or, if the Store has a time limit, expires.</source>
        <translation>直到被删除；若 Store 设有时限，则到过期为止。</translation>
    </message>
    <message>
        <source>It expired on {0}, but agents can read it until it is swept away.</source>
        <translation>已于 {0} 过期，但在被清扫之前智能体仍可读取。</translation>
    </message>
    <message>
        <source>Until {0}, unless reading or writing it renews its time.</source>
        <translation>到 {0} 为止，除非读写使其续期。</translation>
    </message>
    <message>
        <source>{0} in thread {1}, at step {2}</source>
        <translation>线程 {1} 第 {2} 步的 {0}</translation>
    </message>
    <message>
        <source>A {0} call by {1} failed</source>
        <translation>{1} 的 {0} 调用失败</translation>
    </message>
    <message>
        <source>A {0} call by {1} was refused</source>
        <translation>{1} 的 {0} 调用被拒绝</translation>
    </message>
    <message>
        <source>A {0} call by {1} never ran</source>
        <translation>{1} 的 {0} 调用从未执行</translation>
    </message>
    <message>
        <source>its last known text</source>
        <translation>最后已知的文本</translation>
    </message>
    <message>
        <source>Deleted on {0} by {1} (call {2})</source>
        <translation>于 {0} 被 {1} 删除（调用 {2}）</translation>
    </message>
    <message>
        <source>Deleted on {0} by {1}</source>
        <translation>于 {0} 被 {1} 删除</translation>
    </message>
    <message>
        <source>Written by {0}; it is not in the thread now</source>
        <translation>由 {0} 写入；目前已不在线程中</translation>
    </message>
    <message>
        <source>Written by {0}; it has since expired or been removed</source>
        <translation>由 {0} 写入；之后已过期或被移除</translation>
    </message>
    <message>
        <source>In this namespace, as {0}</source>
        <translation>在此命名空间中，名为 {0}</translation>
    </message>
    <message>
        <source>In namespace {1}, as {0}</source>
        <translation>在命名空间 {1} 中，名为 {0}</translation>
    </message>
    <message>
        <source>{0} (expired)</source>
        <translation>{0}（已过期）</translation>
    </message>
    <message>
        <source>On disk, as {0}{1}</source>
        <translation>在磁盘上，位于 {0}{1}</translation>
    </message>
    <message>
        <source>In thread {0} only, as {1}</source>
        <translation>仅在线程 {0} 中，名为 {1}</translation>
    </message>
    <message>
        <source>The Store keeps no history</source>
        <translation>Store 不保留历史</translation>
    </message>
    <message>
        <source>The disk keeps no history</source>
        <translation>磁盘不保留历史</translation>
    </message>
    <message>
        <source>Its place keeps no history</source>
        <translation>它所在的位置不保留历史</translation>
    </message>
    <message>
        <source>The text before and after can&apos;t be known</source>
        <translation>无法得知写入前后的文本</translation>
    </message>
    <message>
        <source>What was there before can&apos;t be known</source>
        <translation>无法得知之前的内容</translation>
    </message>
    <message>
        <source>“Before” is rebuilt from the calls</source>
        <translation>“之前”由调用重建</translation>
    </message>
    <message>
        <source>Its step never finished, and the thread went on without it.</source>
        <translation>它所在的步骤未完成，线程在没有它的情况下继续运行。</translation>
    </message>
    <message>
        <source>A task of the same step handed back its older copy of {0}.</source>
        <translation>同一步的某个任务交回了 {0} 的旧副本。</translation>
    </message>
    <message>
        <source>Another write to {0} in the same step won.</source>
        <translation>同一步中对 {0} 的另一次写入生效了。</translation>
    </message>
    <message>
        <source>A subagent&apos;s delete doesn&apos;t reach its parent, which still has the file.</source>
        <translation>子智能体的删除不会传给父级，父级仍有该文件。</translation>
    </message>
    <message>
        <source>The Store item has the same text</source>
        <translation>Store 条目的文本相同</translation>
    </message>
    <message>
        <source>The workspace file has the same text</source>
        <translation>工作区文件的文本相同</translation>
    </message>
    <message>
        <source>Replaying the calls gives its contents now</source>
        <translation>回放调用的结果与当前内容一致</translation>
    </message>
    <message>
        <source>The Store item holds the new text</source>
        <translation>Store 条目包含新文本</translation>
    </message>
    <message>
        <source>The workspace file holds the new text</source>
        <translation>工作区文件包含新文本</translation>
    </message>
    <message>
        <source>Allowing for the edits made since</source>
        <translation>已计入此后的编辑</translation>
    </message>
    <message>
        <source>The Store item has changed since</source>
        <translation>Store 条目此后已更改</translation>
    </message>
    <message>
        <source>The workspace file has changed since</source>
        <translation>工作区文件此后已更改</translation>
    </message>
    <message>
        <source>It no longer holds this text</source>
        <translation>它已不含这段文本</translation>
    </message>
    <message>
        <source>Timestamps agree</source>
        <translation>时间戳吻合</translation>
    </message>
    <message>
        <source>It was written during a call on this path</source>
        <translation>它是在对此路径的调用期间写入的</translation>
    </message>
    <message>
        <source>The namespace has the user&apos;s id</source>
        <translation>命名空间包含该用户的 ID</translation>
    </message>
    <message>
        <source>As in the thread&apos;s metadata</source>
        <translation>与线程元数据一致</translation>
    </message>
    <message>
        <source>The call names the key</source>
        <translation>调用中出现了该键</translation>
    </message>
    <message>
        <source>It is one of its arguments</source>
        <translation>它是调用的参数之一</translation>
    </message>
    <message>
        <source>It is in its result</source>
        <translation>它出现在调用的结果中</translation>
    </message>
    <message>
        <source>The record holds the call&apos;s text</source>
        <translation>记录中含有该调用的文本</translation>
    </message>
    <message>
        <source>The record holds a text of the state</source>
        <translation>记录中含有状态里的一段文本</translation>
    </message>
    <message>
        <source>The thread had it at this step</source>
        <translation>线程在这一步持有这段文本</translation>
    </message>
    <message>
        <source>The record names the thread</source>
        <translation>记录中出现了该线程</translation>
    </message>
    <message>
        <source>In its key, namespace or value</source>
        <translation>在其键、命名空间或值中</translation>
    </message>
    <message>
        <source>The record was put while this step ran</source>
        <translation>记录是在这一步运行期间写入的</translation>
    </message>
    <message>
        <source>To the second, which is all that the Store keeps</source>
        <translation>精确到秒，Store 只保留到这个精度</translation>
    </message>
    <message>
        <source>The call reports a write</source>
        <translation>调用报告了一次写入</translation>
    </message>
    <message>
        <source>In the first words of its result</source>
        <translation>见其结果的开头</translation>
    </message>
    <message>
        <source>The call reports a deletion</source>
        <translation>调用报告了一次删除</translation>
    </message>
    <message>
        <source>It writes records like this one</source>
        <translation>它会写入这类记录</translation>
    </message>
    <message>
        <source>Learned from others with the same fields</source>
        <translation>由字段相同的其他记录得知</translation>
    </message>
    <message>
        <source>The tool wrote this record again later</source>
        <translation>该工具后来再次写入了这条记录</translation>
    </message>
    <message>
        <source>For the same user, or in the same thread</source>
        <translation>针对同一用户，或在同一线程中</translation>
    </message>
    <message>
        <source>Its time is that of a later put</source>
        <translation>其时间属于后来的一次写入</translation>
    </message>
    <message>
        <source>The record is gone</source>
        <translation>记录已不存在</translation>
    </message>
    <message>
        <source>No Store item has this key</source>
        <translation>没有任何 Store 条目使用这个键</translation>
    </message>
    <message>
        <source>The node is inferred from what each did to the state</source>
        <translation>节点是根据各自对状态的改动推断的</translation>
    </message>
    <message>
        <source>These ran then too: {0}</source>
        <translation>当时也在运行的有：{0}</translation>
    </message>
    <message>
        <source>The thread is known, but not the node</source>
        <translation>线程已知，但节点未知</translation>
    </message>
    <message>
        <source>These fit: {0}</source>
        <translation>相符的有：{0}</translation>
    </message>
    <message>
        <source>The checkpoints don&apos;t name it</source>
        <translation>检查点中没有记录它的名称</translation>
    </message>
    <message>
        <source>Another author fits as well, so none is claimed</source>
        <translation>另一个作者同样相符，因此不作认定</translation>
    </message>
    <message>
        <source>These fit too: {0}</source>
        <translation>同样相符的有：{0}</translation>
    </message>
    <message>
        <source>It fits, but not beyond doubt</source>
        <translation>相符，但不能确定</translation>
    </message>
    <message>
        <source>Something outside the run may have put the record at that moment</source>
        <translation>当时也可能是运行之外的程序写入了这条记录</translation>
    </message>
    <message>
        <source>A given route leads there</source>
        <translation>指定的路由指向那里</translation>
    </message>
    <message>
        <source>Learned: {0} leads to {1}</source>
        <translation>学习所得：{0} 指向 {1}</translation>
    </message>
    <message>
        <source>Other writes take this route</source>
        <translation>其他写入也经过此路由</translation>
    </message>
    <message>
        <source>It has no last slash, so it took the path by its letters alone</source>
        <translation>该路由末尾没有斜杠，因此仅按字符匹配了路径</translation>
    </message>
    <message>
        <source>A route cut the path</source>
        <translation>路由截断了路径</translation>
    </message>
    <message>
        <source>The namespace is unknown</source>
        <translation>命名空间未知</translation>
    </message>
    <message>
        <source>No write of this thread or user shows it</source>
        <translation>此线程或用户的写入都未能表明</translation>
    </message>
    <message>
        <source>With deepagents 0.4 and 0.5 it can name the user of an earlier run</source>
        <translation>在 deepagents 0.4 和 0.5 中，它可能是更早一次运行的用户</translation>
    </message>
    <message>
        <source>The metadata&apos;s user isn&apos;t used</source>
        <translation>未使用元数据中的用户</translation>
    </message>
    <message>
        <source>It leads to state, which has no such write</source>
        <translation>它指向状态，但状态中没有这次写入</translation>
    </message>
    <message>
        <source>The given route is wrong here</source>
        <translation>指定的路由在此不符</translation>
    </message>
    <message>
        <source>One place fits, but not beyond doubt</source>
        <translation>有一个位置相符，但不能确定</translation>
    </message>
    <message>
        <source>{0} places fit</source>
        <translation>有 {0} 个位置相符</translation>
    </message>
    <message>
        <source>None is claimed; a route would decide</source>
        <translation>暂不认定；指定路由即可确定</translation>
    </message>
    <message>
        <source>Nothing that is open fits</source>
        <translation>已打开的数据源均不相符</translation>
    </message>
    <message>
        <source>“Before” is the text that the thread loaded as its memory</source>
        <translation>“之前”是线程作为记忆加载的文本</translation>
    </message>
    <message>
        <source>Open the Store or workspace, or give a route</source>
        <translation>请打开 Store 或工作区，或指定路由</translation>
    </message>
    <message>
        <source>Open the Store, or give a route</source>
        <translation>请打开 Store，或指定路由</translation>
    </message>
    <message>
        <source>Open the workspace, or give a route</source>
        <translation>请打开工作区，或指定路由</translation>
    </message>
    <message>
        <source>It may be gone; a route would decide</source>
        <translation>它可能已不存在；指定路由即可确定</translation>
    </message>
    <message>
        <source>The thread doesn&apos;t record its artifacts_root, which may come before it</source>
        <translation>线程未记录其 artifacts_root，它可能位于此路径之前</translation>
    </message>
    <message>
        <source>The path is inferred</source>
        <translation>路径为推断所得</translation>
    </message>
    <message>
        <source>Not in the thread&apos;s files</source>
        <translation>不在线程文件中</translation>
    </message>
    <message>
        <source>Its task wrote no file there</source>
        <translation>它的任务没有在那里写入文件</translation>
    </message>
    <message>
        <source>The write rows are gone, so the call was replayed</source>
        <translation>写入记录已丢失，因此回放了该调用</translation>
    </message>
    <message>
        <source>A thread file fits the call</source>
        <translation>有线程文件与调用相符</translation>
    </message>
    <message>
        <source>Saved with {0}</source>
        <translation>随 {0} 保存</translation>
    </message>
    <message>
        <source>The checkpoint holds the write</source>
        <translation>检查点包含这次写入</translation>
    </message>
    <message>
        <source>Filtering</source>
        <translation>正在筛选</translation>
    </message>
    <message>
        <source>That preview is out of date, since the sources were reopened; preview again.</source>
        <translation>数据源已重新打开，该预览已失效；请重新预览。</translation>
    </message>
    <message>
        <source>{0} thread</source>
        <translation>{0} 个线程</translation>
    </message>
    <message>
        <source>{0} threads</source>
        <translation>{0} 个线程</translation>
    </message>
    <message>
        <source>without history</source>
        <translation>不含历史</translation>
    </message>
    <message>
        <source>{0} item</source>
        <translation>{0} 个条目</translation>
    </message>
    <message>
        <source>{0} items</source>
        <translation>{0} 个条目</translation>
    </message>
    <message>
        <source>{1} in {0} namespace</source>
        <translation>{0} 个命名空间中的 {1}</translation>
    </message>
    <message>
        <source>{1} in {0} namespaces</source>
        <translation>{0} 个命名空间中的 {1}</translation>
    </message>
    <message>
        <source>{0} has no bytes to give. {1}</source>
        <translation>{0} 没有可提供的字节。{1}</translation>
    </message>
    <message>
        <source>Only text of up to {0} can be copied; save it instead.</source>
        <translation>只能复制不超过 {0} 的文本；请改为保存。</translation>
    </message>
    <message>
        <source>{0} is part of an open source, which is never changed; pick another name.</source>
        <translation>{0} 属于已打开的数据源，不会被修改；请换一个名称。</translation>
    </message>
    <message>
        <source>This file is empty.</source>
        <translation>此文件为空。</translation>
    </message>
    <message>
        <source>Its first paragraph is too long to preview; Source shows it.</source>
        <translation>第一段过长，无法预览；请在“源码”中查看。</translation>
    </message>
    <message>
        <source>The rest is too long to preview; Source shows more.</source>
        <translation>其余部分过长，无法预览；“源码”可显示更多。</translation>
    </message>
    <message>
        <source>Its bytes hold secrets; reveal them to see this.</source>
        <translation>其字节含有敏感信息；显示敏感信息后才能查看。</translation>
    </message>
    <message>
        <source>Showing the first {0} of {1}. Save it to get every byte.</source>
        <translation>共 {1}，仅显示前 {0}。保存即可获得全部字节。</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>{0:,} bytes</source>
        <translation>{0:,} 字节</translation>
    </message>
    <message>
        <source>{0} exists already; name a new folder.</source>
        <translation>{0} 已存在；请指定一个新文件夹。</translation>
    </message>
    <message>
        <source>Can&apos;t write the demo to {0}: {1}; free some space or fix its permissions.</source>
        <translation>无法将演示写入 {0}：{1}；请释放空间或修正权限。</translation>
    </message>
    <message>
        <source>exit status {0}</source>
        <translation>退出状态 {0}</translation>
    </message>
    <message>
        <source>The demo&apos;s agent failed ({0}); reinstall Memory Inspector and try again.</source>
        <translation>演示智能体运行失败（{0}）；请重新安装 Memory Inspector 后再试。</translation>
    </message>
    <message>
        <source>before the thread began</source>
        <translation>线程开始之前</translation>
    </message>
    <message>
        <source>earlier checkpoints are not kept</source>
        <translation>更早的检查点未保留</translation>
    </message>
    <message>
        <source>Threads share the Store and the disk, so only their State files are compared.</source>
        <translation>各线程共用 Store 和磁盘，因此只比较它们的状态文件。</translation>
    </message>
    <message>
        <source>Neither side has a file at {0!r}; `files` lists those that exist.</source>
        <translation>两侧都没有 {0!r} 这个文件；`files` 可列出现有文件。</translation>
    </message>
    <message>
        <source>Writes left out, since it isn&apos;t known where they landed: {0}. Open their source, or give a route.</source>
        <translation>因去向不明而未计入的写入：{0}。请打开其数据源，或指定路由。</translation>
    </message>
    <message>
        <source>{0}: nothing records what it held before, so the patch gives it whole.</source>
        <translation>{0}：之前的内容没有记录，因此补丁给出全文。</translation>
    </message>
    <message>
        <source>Comparing files</source>
        <translation>正在比较文件</translation>
    </message>
    <message>
        <source>Nothing records its text, so it is left out of the patch.</source>
        <translation>它的文本没有记录，因此未写入补丁。</translation>
    </message>
    <message>
        <source>git refuses its path, so it is left out; `cat` prints each version.</source>
        <translation>git 不接受其路径，已略过；`cat` 可输出各个版本。</translation>
    </message>
    <message>
        <source>A file has the name of its folder, so it is left out; ask for it alone with --path.</source>
        <translation>有文件与其所在文件夹同名，已略过；请用 --path 单独获取。</translation>
    </message>
    <message>
        <source>thread {0} · {1}</source>
        <translation>线程 {0} · {1}</translation>
    </message>
    <message>
        <source>The prompt is empty; type what the agent should do.</source>
        <translation>提示词为空；请输入要智能体做的事。</translation>
    </message>
    <message>
        <source>That run has ended; start a new one.</source>
        <translation>该运行已结束；请开始新的运行。</translation>
    </message>
    <message>
        <source>There is nothing to search for; give some text, or a filter for the Store&apos;s items.</source>
        <translation>没有可搜索的内容；请输入文本，或设置 Store 条目的筛选条件。</translation>
    </message>
    <message>
        <source>Filters apply to the Store&apos;s items only; search the Store, or drop the filters.</source>
        <translation>筛选条件仅适用于 Store 条目；请搜索 Store，或去掉筛选条件。</translation>
    </message>
    <message>
        <source>{0} doesn&apos;t tell when its items expire; drop the expiry filter.</source>
        <translation>{0} 不提供条目的过期时间；请去掉过期筛选条件。</translation>
    </message>
    <message>
        <source>No workspace is open; add the folder that your agent writes to.</source>
        <translation>未打开工作区；请添加智能体写入的文件夹。</translation>
    </message>
    <message>
        <source>Earlier versions are rebuilt from threads. {0}</source>
        <translation>早期版本需由线程重建。{0}</translation>
    </message>
    <message>
        <source>did you mean {0!r}?</source>
        <translation>是否想输入 {0!r}？</translation>
    </message>
    <message>
        <source>`items` lists those that exist.</source>
        <translation>`items` 可列出现有条目。</translation>
    </message>
    <message>
        <source>There is no key {0!r} in the namespace {1!r}; {2}</source>
        <translation>命名空间 {1!r} 中没有键 {0!r}；{2}</translation>
    </message>
    <message>
        <source>the history of thread {0!r}</source>
        <translation>线程 {0!r} 的历史</translation>
    </message>
    <message>
        <source>the files of thread {0!r}</source>
        <translation>线程 {0!r} 的文件</translation>
    </message>
    <message>
        <source>the state of thread {0!r}</source>
        <translation>线程 {0!r} 的状态</translation>
    </message>
    <message>
        <source>{0} is not among the files that could be rebuilt. {1}</source>
        <translation>{0} 不在能够重建的文件之中。{1}</translation>
    </message>
    <message>
        <source>There is no {0} in this thread&apos;s state at checkpoint {1}; `files` lists what is there, and `writes` shows what went to the Store or the disk.</source>
        <translation>此线程在检查点 {1} 的状态中没有 {0}；`files` 可列出现有文件，`writes` 可显示写入 Store 或磁盘的内容。</translation>
    </message>
    <message>
        <source>{0} can&apos;t be read. {1} `state` shows the stored value.</source>
        <translation>无法读取 {0}。{1} `state` 可显示存储的值。</translation>
    </message>
    <message>
        <source>Nothing of {0} can be shown. {1}; try another checkpoint or a backup, or the program that wrote it.</source>
        <translation>{0}完全无法显示。{1}；请尝试其他检查点、备份，或写入它的程序。</translation>
    </message>
    <message>
        <source>Not known.</source>
        <translation>未知。</translation>
    </message>
    <message>
        <source>Nowhere.</source>
        <translation>无处可去。</translation>
    </message>
    <message>
        <source>No one. {0}</source>
        <translation>没有人。{0}</translation>
    </message>
    <message>
        <source>Nothing can be saved there.</source>
        <translation>那里无法保存任何内容。</translation>
    </message>
    <message>
        <source>There is no path to follow; type one as the agent would, such as /memories/notes.md.</source>
        <translation>没有可追踪的路径；请像智能体那样输入路径，如 /memories/notes.md。</translation>
    </message>
    <message>
        <source>The file tools refuse {0!r}, since it has .. or ~; type the path from the root.</source>
        <translation>{0!r} 含有 .. 或 ~，文件工具不接受；请从根目录开始输入路径。</translation>
    </message>
    <message>
        <source>No checkpointer is open, so it isn&apos;t known which threads wrote here.</source>
        <translation>未打开检查点保存器，无法得知哪些线程在此写入过。</translation>
    </message>
    <message>
        <source>Only the newest {0} of {1:,} related threads were read.</source>
        <translation>{1:,} 个相关线程中只读取了最新的 {0} 个。</translation>
    </message>
    <message>
        <source>Thread {0}, {1}, by {2}</source>
        <translation>线程 {0}，{1}，通过 {2}</translation>
    </message>
    <message>
        <source>Not known; open {0} as a source.</source>
        <translation>未知；请将 {0} 作为数据源打开。</translation>
    </message>
    <message>
        <source>Not known; open the Store.</source>
        <translation>未知；请打开 Store。</translation>
    </message>
    <message>
        <source>Yes, but it is not a file, so the agent&apos;s file tools can&apos;t read it.</source>
        <translation>存在，但它不是文件，智能体的文件工具无法读取。</translation>
    </message>
    <message>
        <source>Yes, though it has expired.</source>
        <translation>存在，但已过期。</translation>
    </message>
    <message>
        <source>Yes.</source>
        <translation>存在。</translation>
    </message>
    <message>
        <source>No.</source>
        <translation>不存在。</translation>
    </message>
    <message>
        <source>Thread {0}, user {1}</source>
        <translation>线程 {0}，用户 {1}</translation>
    </message>
    <message>
        <source>Activity is found in a checkpointer or a Store; add its SQLite file or database URL.</source>
        <translation>活动记录来自检查点保存器或 Store；请添加其 SQLite 文件或数据库 URL。</translation>
    </message>
    <message>
        <source>Thread {0!r} no longer has that write; refresh to see what it has.</source>
        <translation>线程 {0!r} 已没有那次写入；请刷新查看。</translation>
    </message>
    <message>
        <source>The time span ends before it starts; swap its two ends.</source>
        <translation>时间范围的结束早于开始；请对调两端。</translation>
    </message>
    <message>
        <source>Provisional</source>
        <translation>暂定</translation>
    </message>
    <message>
        <source>The Store and other threads are still being searched</source>
        <translation>仍在搜索 Store 和其他线程</translation>
    </message>
    <message>
        <source>kept in its undo file</source>
        <translation>保存在其撤销文件中</translation>
    </message>
    <message>
        <source>Deleting</source>
        <translation>正在删除</translation>
    </message>
    <message>
        <source>Copying a large thread</source>
        <translation>正在复制一个大线程</translation>
    </message>
    <message>
        <source>Deleted before that: {0:,} of {1:,}.</source>
        <translation>此前已删除：{0:,} / {1:,}。</translation>
    </message>
    <message>
        <source>Only threads in a SQLite file or in PostgreSQL can be compacted, and {0} is neither.</source>
        <translation>只有 SQLite 文件或 PostgreSQL 中的线程可以精简，而 {0} 两者都不是。</translation>
    </message>
    <message>
        <source>A thread needs its newest checkpoint; keep at least 1.</source>
        <translation>线程离不开它最新的检查点；请至少保留 1 个。</translation>
    </message>
    <message>
        <source>Finding what can be dropped</source>
        <translation>正在查找可以丢弃的内容</translation>
    </message>
    <message>
        <source>Change {0} undoes whatever went.</source>
        <translation>撤销更改 {0} 即可恢复已删除的部分。</translation>
    </message>
    <message>
        <source>Compacting</source>
        <translation>正在精简</translation>
    </message>
    <message>
        <source>Its embedding would be out of date, so it is dropped. Search by meaning won&apos;t find this item until the agent writes it again.</source>
        <translation>它的嵌入向量将会过时，因此会被丢弃。在智能体再次写入之前，语义搜索找不到此条目。</translation>
    </message>
    <message>
        <source>It gets no embedding, so search by meaning won&apos;t find it until the agent writes it again.</source>
        <translation>它不会有嵌入向量，因此在智能体再次写入之前，语义搜索找不到它。</translation>
    </message>
    <message>
        <source>It has expired, so the next sweep deletes it unless you also set or clear its TTL.</source>
        <translation>它已过期；除非同时设置或清除其 TTL，否则下次清扫会将其删除。</translation>
    </message>
    <message>
        <source>Threads that have already loaded it as memory keep the old text in their prompt.</source>
        <translation>已将它加载为记忆的线程，提示词中仍是旧文本。</translation>
    </message>
    <message>
        <source>It is a JSON record, and this replaces all of it with a file.</source>
        <translation>它是一条 JSON 记录，此操作会将其整个替换为文件。</translation>
    </message>
    <message>
        <source>The text is saved as UTF-8 with no byte-order mark, which is what the agent reads.</source>
        <translation>文本将以不带字节顺序标记的 UTF-8 保存，这是智能体读取的编码。</translation>
    </message>
    <message>
        <source>It is not UTF-8 text, so it is saved as binary, which the agent can&apos;t read or edit as text.</source>
        <translation>它不是 UTF-8 文本，因此将以二进制保存，智能体无法把它当作文本读取或编辑。</translation>
    </message>
    <message>
        <source>the new contents</source>
        <translation>新内容</translation>
    </message>
    <message>
        <source>Embeddings dropped, since their text changes: {0}. Search by meaning won&apos;t find the new text until the agent writes the item again.</source>
        <translation>因文本改变而丢弃的嵌入向量：{0}。在智能体再次写入此条目之前，语义搜索找不到新文本。</translation>
    </message>
    <message>
        <source>Embeddings kept, since their text is unchanged: {0}.</source>
        <translation>因文本未变而保留的嵌入向量：{0}。</translation>
    </message>
    <message>
        <source>The agent reads {0} as a file, and would fail on a value with no text in &quot;content&quot;; add that.</source>
        <translation>智能体把 {0} 当作文件读取，若值的 &quot;content&quot; 中没有文本就会出错；请补上。</translation>
    </message>
    <message>
        <source>Its &quot;encoding&quot; says base64, but its &quot;content&quot; isn&apos;t; correct one of them.</source>
        <translation>它的 &quot;encoding&quot; 为 base64，但 &quot;content&quot; 并不是；请更正其中之一。</translation>
    </message>
    <message>
        <source>The agent reads {0} as text, and can&apos;t read base64; give the text, with &quot;encoding&quot;: &quot;utf-8&quot;.</source>
        <translation>智能体把 {0} 当作文本读取，无法读取 base64；请直接给出文本，并使用 &quot;encoding&quot;: &quot;utf-8&quot;。</translation>
    </message>
    <message>
        <source>A &quot;content&quot; that isn&apos;t text would make the agent&apos;s grep and glob fail for all files in {0}; rename that field, or use another namespace.</source>
        <translation>不是文本的 &quot;content&quot; 会使智能体的 grep 和 glob 对 {0} 中的所有文件都失败；请重命名该字段，或改用其他命名空间。</translation>
    </message>
    <message>
        <source>Its key is a path, but it has no &quot;content&quot;, so the agent&apos;s file tools can&apos;t read it.</source>
        <translation>它的键是路径，但没有 &quot;content&quot;，智能体的文件工具无法读取它。</translation>
    </message>
    <message>
        <source>Its key has no leading slash, so the agent&apos;s file tools won&apos;t find it.</source>
        <translation>它的键缺少开头的斜杠，智能体的文件工具找不到它。</translation>
    </message>
    <message>
        <source>Its key is not a plain path like /notes/a.md, so the agent&apos;s file tools may not find it.</source>
        <translation>它的键不是 /notes/a.md 这样的普通路径，智能体的文件工具可能找不到它。</translation>
    </message>
    <message>
        <source>deepagents refuses the label &quot;{0}&quot;, so no agent&apos;s file tools can open this namespace.</source>
        <translation>deepagents 不接受标签 &quot;{0}&quot;，因此任何智能体的文件工具都无法打开此命名空间。</translation>
    </message>
    <message>
        <source>The agent&apos;s grep and glob fail in {0} while it holds records like {1}, whose &quot;content&quot; isn&apos;t text.</source>
        <translation>只要 {0} 中还有 {1} 这类 &quot;content&quot; 不是文本的记录，智能体的 grep 和 glob 就会在其中失败。</translation>
    </message>
    <message>
        <source>There is no item {0}; `items` lists those that exist.</source>
        <translation>没有条目 {0}；`items` 可列出现有条目。</translation>
    </message>
    <message>
        <source>The item already has these contents, so nothing would change; edit them, or its TTL.</source>
        <translation>条目内容与此相同，不会有任何变化；请修改内容或 TTL。</translation>
    </message>
    <message>
        <source>The target keeps vectors at half precision, so their numbers are rounded.</source>
        <translation>目标以半精度保存向量，因此其中的数值会被舍入。</translation>
    </message>
    <message>
        <source>The Store in {0} has no TTL; clean it up by age instead.</source>
        <translation>{0} 中的 Store 没有 TTL；请改为按时长清理。</translation>
    </message>
    <message>
        <source>PostgreSQL keeps a TTL in whole minutes; give one like 90m or 7d.</source>
        <translation>PostgreSQL 以整分钟保存 TTL；请输入 90m 或 7d 这样的值。</translation>
    </message>
    <message>
        <source>A TTL of zero would expire the item at once; give a longer one, or delete the item.</source>
        <translation>TTL 为零会使条目立即过期；请设置更长的时间，或删除该条目。</translation>
    </message>
    <message>
        <source>An item needs a namespace and a key, like users.alice.memories and /notes.md.</source>
        <translation>条目需要命名空间和键，如 users.alice.memories 和 /notes.md。</translation>
    </message>
    <message>
        <source>A file with the key / would hide all others from the agent&apos;s grep; choose another.</source>
        <translation>键为 / 的文件会使智能体的 grep 看不到其他所有文件；请另选一个键。</translation>
    </message>
    <message>
        <source>The Store refuses a label with a dot in it, and langgraph as the first; choose another.</source>
        <translation>Store 不接受含点号的标签，也不接受以 langgraph 作为首个标签；请换一个。</translation>
    </message>
    <message>
        <source>A namespace or key can&apos;t hold a NUL or bytes that aren&apos;t text; choose another.</source>
        <translation>命名空间或键不能含有 NUL 或非文本字节；请换一个。</translation>
    </message>
    <message>
        <source>The destination holds a NUL character; type it again.</source>
        <translation>目标位置含有 NUL 字符；请重新输入。</translation>
    </message>
    <message>
        <source>Exporting</source>
        <translation>正在导出</translation>
    </message>
    <message>
        <source>{0}: {1} Its stored bytes were exported.</source>
        <translation>{0}：{1} 已导出其存储的字节。</translation>
    </message>
    <message>
        <source>{0}: {1} It was left out.</source>
        <translation>{0}：{1} 已略过。</translation>
    </message>
    <message>
        <source>{0} is not empty; export to a new or empty folder, so that nothing is overwritten.</source>
        <translation>{0} 不为空；请导出到新的或空的文件夹，以免覆盖任何内容。</translation>
    </message>
    <message>
        <source>{0} already exists; export to a new name.</source>
        <translation>{0} 已存在；请用新名称导出。</translation>
    </message>
    <message>
        <source>Can&apos;t export to {0}: {1}; choose another place.</source>
        <translation>无法导出到 {0}：{1}；请选择其他位置。</translation>
    </message>
    <message>
        <source>Can&apos;t delete {0}: {1}; fix its folder&apos;s permissions.</source>
        <translation>无法删除 {0}：{1}；请修正其文件夹的权限。</translation>
    </message>
    <message>
        <source>This Store has no TTL, so nothing in it expires; choose items by age instead.</source>
        <translation>此 Store 没有 TTL，其中的条目不会过期；请改为按时长选择。</translation>
    </message>
    <message>
        <source>This SQLite Store is in WAL mode, so a search by the agent during the deletion may fail to renew what it finds. If it uses refresh_on_read, choose a quiet moment.</source>
        <translation>此 SQLite Store 处于 WAL 模式，删除期间智能体的搜索可能无法为结果续期。如果它使用 refresh_on_read，请在空闲时操作。</translation>
    </message>
    <message>
        <source>None of these sources can be changed here.</source>
        <translation>这些数据源都不能在这里更改。</translation>
    </message>
    <message>
        <source>Finding what would be deleted</source>
        <translation>正在查找将被删除的内容</translation>
    </message>
    <message>
        <source>No checkpointer is open, so their threads are not covered.</source>
        <translation>未打开检查点保存器，因此不包括该用户的线程。</translation>
    </message>
    <message>
        <source>No Store is open, so their memories are not covered.</source>
        <translation>未打开 Store，因此不包括该用户的记忆。</translation>
    </message>
    <message>
        <source>No workspace is open, so files on disk were not searched.</source>
        <translation>未打开工作区，因此没有搜索磁盘上的文件。</translation>
    </message>
    <message>
        <source>The id is too short to look for in texts.</source>
        <translation>这个 ID 太短，无法在文本中查找。</translation>
    </message>
    <message>
        <source>This id stands in several groups, and is taken for one person: {0}.</source>
        <translation>这个 ID 出现在多个分组中，并被视为同一个人：{0}。</translation>
    </message>
    <message>
        <source>Threads of other users wrote to these namespaces too: {0}.</source>
        <translation>其他用户的线程也写入过这些命名空间：{0}。</translation>
    </message>
    <message>
        <source>Finding what would change</source>
        <translation>正在查找将被更改的内容</translation>
    </message>
    <message>
        <source>Embedding</source>
        <translation>正在生成向量</translation>
    </message>
    <message>
        <source>It has no text at {0}, so it gets no vector and a search by meaning won&apos;t find it.</source>
        <translation>它在 {0} 处没有文本，因此不会有向量，语义搜索也找不到它。</translation>
    </message>
    <message>
        <source>It gets new vectors for: {0}.</source>
        <translation>将为以下字段生成新向量：{0}。</translation>
    </message>
    <message>
        <source>{0} Two models can&apos;t share a Store; use the one that made them.</source>
        <translation>{0} 两个模型不能共用一个 Store；请使用生成这些向量的模型。</translation>
    </message>
    <message>
        <source>{0} Give the agent&apos;s index config as the embedder, or embed the whole Store.</source>
        <translation>{0} 请把智能体的索引配置用作嵌入器，或为整个 Store 生成向量。</translation>
    </message>
    <message>
        <source>The fields to embed are inferred from the Store&apos;s vectors. An index config would name them.</source>
        <translation>要生成向量的字段是根据 Store 中现有的向量推断的。索引配置可以明确指定它们。</translation>
    </message>
    <message>
        <source>In namespaces where nothing has a vector, which the agent may intend: {0:,}.</source>
        <translation>位于完全没有向量的命名空间中（这可能是智能体有意为之）：{0:,}。</translation>
    </message>
    <message>
        <source>Left without a vector, since they have no text in the embedded fields: {0:,}.</source>
        <translation>因被索引的字段中没有文本而不生成向量：{0:,}。</translation>
    </message>
    <message>
        <source>No namespace was given; name the one to delete, with all that is below it.</source>
        <translation>未指定命名空间；请指定要删除的命名空间，其下所有内容将一并删除。</translation>
    </message>
    <message>
        <source>{0:,} of the chosen items could not be found.</source>
        <translation>所选条目中有 {0:,} 个未找到。</translation>
    </message>
    <message>
        <source>{0:,} of the chosen threads could not be found.</source>
        <translation>所选线程中有 {0:,} 个未找到。</translation>
    </message>
    <message>
        <source>{0:,} of these threads had activity in the last 15 minutes. A run that is still going would carry on, and leave a thread without its earlier history.</source>
        <translation>其中 {0:,} 个线程在最近 15 分钟内有活动。尚未结束的运行会继续进行，并留下缺少早期历史的线程。</translation>
    </message>
    <message>
        <source>That is not valid JSON ({0}); correct it and try again.</source>
        <translation>这不是有效的 JSON（{0}）；请更正后再试。</translation>
    </message>
    <message>
        <source>A Store value must be a JSON object; wrap it like {&quot;value&quot;: ...}.</source>
        <translation>Store 的值必须是 JSON 对象；请包装成 {&quot;value&quot;: ...} 的形式。</translation>
    </message>
    <message>
        <source>{0} is not a JSON value; use null, or put it in quotes.</source>
        <translation>{0} 不是 JSON 值；请改用 null，或给它加上引号。</translation>
    </message>
    <message>
        <source>The field &quot;{0}&quot; is given twice; remove one.</source>
        <translation>字段 &quot;{0}&quot; 出现了两次；请删除其中一个。</translation>
    </message>
    <message>
        <source>{0} is only half of a character, which the Store can&apos;t read; remove it.</source>
        <translation>{0} 只是半个字符，Store 无法读取；请将其删除。</translation>
    </message>
    <message>
        <source>This Store can&apos;t hold a NUL character in JSON; remove it and try again.</source>
        <translation>这个 Store 无法在 JSON 中保存 NUL 字符；请删去后重试。</translation>
    </message>
    <message>
        <source>The Store can&apos;t read the number {0} back as it is; put it in quotes.</source>
        <translation>Store 无法原样读回数字 {0}；请给它加上引号。</translation>
    </message>
    <message>
        <source>The value is nested more than {0} levels deep; flatten it.</source>
        <translation>该值的嵌套超过 {0} 层；请减少嵌套。</translation>
    </message>
    <message>
        <source>{0} can&apos;t be changed safely: its API tells no expiry, deletes without a check, and can&apos;t put an item back as it was; open the database behind it instead.</source>
        <translation>无法安全地修改 {0}：其 API 不提供过期时间，删除时不做校验，也无法原样恢复条目；请改为打开它背后的数据库。</translation>
    </message>
    <message>
        <source>{0} has a shallow saver, which keeps no history; there is nothing to compact.</source>
        <translation>{0} 使用浅层检查点保存器，不保留历史；没有可精简的内容。</translation>
    </message>
    <message>
        <source>{0} is an Agent Server&apos;s own database, which only the server may compact; give it a TTL there.</source>
        <translation>{0} 是 Agent Server 自己的数据库，只能由该服务器精简；请在那里设置 TTL。</translation>
    </message>
    <message>
        <source>{0} is an Agent Server&apos;s own database, which keeps more of each thread than its checkpoints; delete threads through the server, with client.threads.delete(thread_id) or DELETE /threads/THREAD_ID.</source>
        <translation>{0} 是 Agent Server 自己的数据库，其中除检查点外还保存着每个线程的其他内容；请通过服务器删除线程，使用 client.threads.delete(thread_id) 或 DELETE /threads/THREAD_ID。</translation>
    </message>
    <message>
        <source>{0} is a folder of databases; to delete a thread, open the one file that holds it.</source>
        <translation>{0} 是包含多个数据库的文件夹；要删除线程，请打开该线程所在的文件。</translation>
    </message>
    <message>
        <source>Threads on {0} can&apos;t be deleted from here, since its API can&apos;t put one back; delete them through the server, with client.threads.delete(thread_id) or DELETE /threads/THREAD_ID.</source>
        <translation>无法在此删除 {0} 上的线程，因为其 API 无法恢复线程；请通过服务器删除，使用 client.threads.delete(thread_id) 或 DELETE /threads/THREAD_ID。</translation>
    </message>
    <message>
        <source>There is no change {0!r}; `changes` lists those whose undo files are kept.</source>
        <translation>没有更改 {0!r}；`changes` 可列出仍保留撤销文件的更改。</translation>
    </message>
    <message>
        <source>{0} was written by a newer Memory Inspector; upgrade to use it.</source>
        <translation>{0} 由更新版本的 Memory Inspector 写入；请升级后使用。</translation>
    </message>
    <message>
        <source>Change {0} is being made or undone now; wait until that ends.</source>
        <translation>更改 {0} 正在执行或撤销；请等待其结束。</translation>
    </message>
    <message>
        <source>The undo file {0} is damaged; restore it from a backup, or delete it.</source>
        <translation>撤销文件 {0} 已损坏；请从备份恢复，或将其删除。</translation>
    </message>
    <message>
        <source>Can&apos;t use the undo file {0}: {1}; free some space there or fix its permissions.</source>
        <translation>无法使用撤销文件 {0}：{1}；请释放空间或修正权限。</translation>
    </message>
    <message>
        <source>Reading the undo file</source>
        <translation>正在读取撤销文件</translation>
    </message>
    <message>
        <source>Change {0} was made in a different database than the one now in {1}, to judge by its rows; open that one, or add --same-database if you are sure.</source>
        <translation>从数据行判断，更改 {0} 所在的数据库与 {1} 中现在的不是同一个；请打开原数据库，如果确定无误，可加上 --same-database。</translation>
    </message>
    <message>
        <source>Restoring</source>
        <translation>正在恢复</translation>
    </message>
    <message>
        <source>{0} Add --yes to go on.</source>
        <translation>{0} 加上 --yes 以继续。</translation>
    </message>
    <message>
        <source>Change {0} was an erasure, which keeps nothing; only a backup has those rows.</source>
        <translation>更改 {0} 是永久抹除，未保留任何内容；这些行只存在于备份中。</translation>
    </message>
    <message>
        <source>Change {0} was made in a different database; open {1} to undo it.</source>
        <translation>更改 {0} 发生在另一个数据库中；请打开 {1} 再撤销。</translation>
    </message>
    <message>
        <source>The table {0} in {1} has gone or lost a column since the change; let your Store or saver set it up again, and then undo.</source>
        <translation>更改之后，{1} 中的表 {0} 已消失或缺少某列；请先让 Store 或保存器重新建表，再撤销。</translation>
    </message>
    <message>
        <source>it is pickled, and pickles are never loaded</source>
        <translation>它是 pickle 数据，而 pickle 一律不加载</translation>
    </message>
    <message>
        <source>its serializer {0!r} is not known</source>
        <translation>无法识别其序列化器 {0!r}</translation>
    </message>
    <message>
        <source>it is damaged JSON</source>
        <translation>它是已损坏的 JSON</translation>
    </message>
    <message>
        <source>it takes {0}, and only values of up to {1} are decoded</source>
        <translation>它的大小为 {0}，而只有不超过 {1} 的值才会被解码</translation>
    </message>
    <message>
        <source>it is nested more than {0} levels deep</source>
        <translation>它的嵌套超过 {0} 层</translation>
    </message>
    <message>
        <source>it is damaged or too deeply nested msgpack</source>
        <translation>它是已损坏或嵌套过深的 msgpack</translation>
    </message>
    <message>
        <source>it is encrypted</source>
        <translation>它已加密</translation>
    </message>
    <message>
        <source>it is damaged, or encrypted with another key</source>
        <translation>它已损坏，或使用其他密钥加密</translation>
    </message>
    <message>
        <source>Its value has none of the shapes of a deepagents file.</source>
        <translation>它的值不符合任何一种 deepagents 文件结构。</translation>
    </message>
    <message>
        <source>It is marked as base64, but isn&apos;t.</source>
        <translation>它被标记为 base64，但实际不是。</translation>
    </message>
    <message>
        <source>A change was lost</source>
        <translation>有更改丢失</translation>
    </message>
    <message>
        <source>changes that a parallel call or a subagent undid</source>
        <translation>被并行调用或子智能体撤销的更改</translation>
    </message>
    <message>
        <source>Calls that run side by side each start from the same files, and the last to be merged wins. A subagent hands back its whole copy of the files, old ones included, and can&apos;t hand back a deletion. Every call reports success, so the agent never notices.</source>
        <translation>并行的调用都从同一份文件开始，最后合并的生效。子智能体会交回整份文件副本（包括旧文件），但无法交回删除操作。每个调用都报告成功，所以智能体不会察觉。</translation>
    </message>
    <message>
        <source>Have such calls run one after the other, keep shared files in the Store or on disk, and let the main agent do the deleting. The evidence holds the lost text.</source>
        <translation>让这类调用依次运行，把共享文件放在 Store 或磁盘上，并由主智能体执行删除。丢失的文本见证据。</translation>
    </message>
    <message>
        <source>Part of a thread&apos;s history is gone</source>
        <translation>线程的部分历史已丢失</translation>
    </message>
    <message>
        <source>conversations and files lost with deleted steps</source>
        <translation>随步骤删除而丢失的对话和文件</translation>
    </message>
    <message>
        <source>A deep agent&apos;s conversation and files are rebuilt from the changes saved at each earlier step. When those steps are deleted, or the saver keeps only the latest, they vanish with no error.</source>
        <translation>深度智能体的对话和文件由之前每一步保存的更改重建而成。这些步骤被删除，或保存器只保留最新一步时，它们会消失且不报错。</translation>
    </message>
    <message>
        <source>Restore the missing steps, with their writes, from a backup. Delete whole threads, never their older steps, and don&apos;t use a shallow saver with deepagents 0.6 or later.</source>
        <translation>从备份恢复缺失的步骤及其写入。删除时应删除整个线程，不要只删较早的步骤；deepagents 0.6 及以上版本不要使用浅层（shallow）保存器。</translation>
    </message>
    <message>
        <source>branches and parallel writes that may read back differently</source>
        <translation>读回时可能不同的分支和并行写入</translation>
    </message>
    <message>
        <source>Older releases of LangGraph didn&apos;t save which branch a change belongs to, or in which order simultaneous changes applied. The files and fields that are read back, here and by your agent, may not be those that it had.</source>
        <translation>旧版 LangGraph 不保存更改属于哪个分支，也不保存同时发生的更改的应用顺序。这里和你的智能体读回的文件与字段，可能与它当时拥有的不同。</translation>
    </message>
    <message>
        <source>Upgrade langgraph and your checkpoint saver, so that new steps are saved in full. Check this thread by eye, and then dismiss this.</source>
        <translation>升级 langgraph 和检查点保存器，使新的步骤完整保存。人工核对此线程，然后忽略此项。</translation>
    </message>
    <message>
        <source>A tool call has no result</source>
        <translation>工具调用没有结果</translation>
    </message>
    <message>
        <source>tool calls left with no result</source>
        <translation>没有结果的工具调用</translation>
    </message>
    <message>
        <source>A run stopped before its tool had answered, and a new message came after the call. Model providers reject a conversation with such a call in it, so every later turn of the thread can fail.</source>
        <translation>运行在工具返回之前停止，随后调用之后又来了新消息。模型提供商会拒绝含有这种调用的对话，因此该线程之后的每一轮都可能失败。</translation>
    </message>
    <message>
        <source>Add deepagents&apos; PatchToolCallsMiddleware to the agent&apos;s middleware. It answers such calls at the start of the thread&apos;s next turn.</source>
        <translation>将 deepagents 的 PatchToolCallsMiddleware 加入智能体的中间件。它会在线程下一轮开始时为这类调用补上结果。</translation>
    </message>
    <message>
        <source>A tool raised an error</source>
        <translation>工具抛出了异常</translation>
    </message>
    <message>
        <source>tools that raised, such as a failed memory write</source>
        <translation>抛出异常的工具，例如失败的记忆写入</translation>
    </message>
    <message>
        <source>Whatever the tool was to save may not have been saved. A common cause is a namespace label that the Store refuses: a number, or a text with a dot in it, such as an email address.</source>
        <translation>工具要保存的内容可能没有保存。常见原因是 Store 不接受的命名空间标签：数字，或含有点号的文本（如电子邮件地址）。</translation>
    </message>
    <message>
        <source>Correct what the error names; if that is a namespace label, make it a string with no dot. Then resume a stopped thread with invoke(None, config), or have the agent make the call again.</source>
        <translation>修正错误所指的问题；如果是命名空间标签，请改为不含点号的字符串。然后用 invoke(None, config) 恢复已停止的线程，或让智能体重新调用。</translation>
    </message>
    <message>
        <source>Correct the route in your CompositeBackend, such as &quot;/memories/&quot;, and then in this connection. Have each thread that kept a file save it again.</source>
        <translation>在 CompositeBackend 中改正路由（如 &quot;/memories/&quot;），再在此连接中改正。让每个留有文件的线程重新保存该文件。</translation>
    </message>
    <message>
        <source>Name the exact folder in the system prompt, or add a route for the other spelling. Then have the agent save the file again, in the same thread.</source>
        <translation>在系统提示词中写明确切的文件夹，或为另一种拼写添加路由。然后让智能体在同一线程中重新保存该文件。</translation>
    </message>
    <message>
        <source>A memory stayed in its thread</source>
        <translation>记忆留在了线程中</translation>
    </message>
    <message>
        <source>memories that stayed in their thread</source>
        <translation>留在线程中的记忆</translation>
    </message>
    <message>
        <source>A folder&apos;s name doesn&apos;t make its files last. Without a route to the Store or the disk they are the thread&apos;s own, and the next thread starts without them.</source>
        <translation>文件夹的名称不会使其中的文件持久。没有通往 Store 或磁盘的路由时，它们只属于该线程，下一个线程开始时不会有它们。</translation>
    </message>
    <message>
        <source>Give the agent a CompositeBackend that routes the folder to a StoreBackend, and a Store. Then have it save the file again, in the same thread.</source>
        <translation>为智能体提供一个将该文件夹路由到 StoreBackend 的 CompositeBackend，以及一个 Store。然后让它在同一线程中重新保存该文件。</translation>
    </message>
    <message>
        <source>A route cut a file&apos;s name</source>
        <translation>路由截断了文件名</translation>
    </message>
    <message>
        <source>keys cut by a route</source>
        <translation>被路由截断的键</translation>
    </message>
    <message>
        <source>In older releases of deepagents, a route with no last slash, such as &quot;/memories&quot;, also takes /memories-old/plan.md, and saves what is left of the path. The file is among those of another folder, under a name that no one chose.</source>
        <translation>在旧版 deepagents 中，末尾没有斜杠的路由（如 &quot;/memories&quot;）也会匹配 /memories-old/plan.md，并保存路径的剩余部分。该文件混在另一个文件夹的文件中，名称也并非任何人所选。</translation>
    </message>
    <message>
        <source>End the route with a slash, and give the other folder a route of its own if it should last. Then save the file again, and delete the item with the cut key.</source>
        <translation>让路由以斜杠结尾；如果另一个文件夹也需要持久，为它单独添加路由。然后重新保存文件，并删除键被截断的条目。</translation>
    </message>
    <message>
        <source>A name repeats its route</source>
        <translation>名称重复了路由</translation>
    </message>
    <message>
        <source>names that repeat their route</source>
        <translation>重复路由的名称</translation>
    </message>
    <message>
        <source>A route is stripped from the path before the backend sees it: with the route &quot;/memories/&quot;, the agent&apos;s /memories/prefs.md has the key /prefs.md. A file stored with the route in its name isn&apos;t where the agent looks.</source>
        <translation>后端收到路径之前，路由部分会被去掉：路由为 &quot;/memories/&quot; 时，智能体的 /memories/prefs.md 对应的键是 /prefs.md。名称中带有路由的文件不在智能体查找的位置。</translation>
    </message>
    <message>
        <source>Save it without the route&apos;s folder in its key or path, and delete this one.</source>
        <translation>重新保存它，键或路径中不要带路由的文件夹，并删除这一个。</translation>
    </message>
    <message>
        <source>The workspace&apos;s path is repeated inside it</source>
        <translation>工作区的路径在其内部重复出现</translation>
    </message>
    <message>
        <source>a workspace&apos;s path repeated inside it</source>
        <translation>在工作区内部重复出现的工作区路径</translation>
    </message>
    <message>
        <source>With virtual_mode, every path is taken to start at the workspace. When the agent writes to the folder&apos;s real path, that whole path is made again inside it.</source>
        <translation>使用 virtual_mode 时，所有路径都视为从工作区开始。智能体写入该文件夹的真实路径时，整个路径会在其内部再建一遍。</translation>
    </message>
    <message>
        <source>Move the files up to the workspace itself. In the system prompt, name paths from the workspace, such as /out/report.md, and never its real path.</source>
        <translation>把文件移到工作区本身之下。在系统提示词中使用从工作区开始的路径（如 /out/report.md），不要使用它的真实路径。</translation>
    </message>
    <message>
        <source>Put the user&apos;s id in the namespace, such as (&quot;users&quot;, user_id, &quot;memories&quot;), and clean up the shared one. If sharing is what you want, dismiss this.</source>
        <translation>把用户 ID 放进命名空间，如 (&quot;users&quot;, user_id, &quot;memories&quot;)，并清理共用的命名空间。如果本就想共用，请忽略此项。</translation>
    </message>
    <message>
        <source>A user was shown another&apos;s files</source>
        <translation>用户看到了他人的文件</translation>
    </message>
    <message>
        <source>listings that showed another user&apos;s files</source>
        <translation>显示了其他用户文件的列表</translation>
    </message>
    <message>
        <source>Older SQL Stores match a namespace by its first letters, so a search of users.al also finds users.alice. The file tools ls, glob and grep all search that way, and grep can show the text too.</source>
        <translation>旧版 SQL Store 按开头的字母匹配命名空间，因此搜索 users.al 也会找到 users.alice。文件工具 ls、glob 和 grep 都这样搜索，grep 还可能显示文本。</translation>
    </message>
    <message>
        <source>Upgrade langgraph-checkpoint-sqlite or langgraph-checkpoint-postgres. Then delete the threads that were shown the files, since each keeps what it saw.</source>
        <translation>升级 langgraph-checkpoint-sqlite 或 langgraph-checkpoint-postgres。然后删除看到过这些文件的线程，因为每个线程都保留着它看到的内容。</translation>
    </message>
    <message>
        <source>The file tools can&apos;t use an item</source>
        <translation>文件工具无法使用某个条目</translation>
    </message>
    <message>
        <source>items that the file tools can&apos;t read, or that break grep</source>
        <translation>文件工具无法读取或导致 grep 失败的条目</translation>
    </message>
    <message>
        <source>The file tools see an item only if it is in exactly their namespace, its key is a plain path that starts with a slash, and its value has text under &quot;content&quot;. Any other kind of &quot;content&quot;, there or in a namespace below, makes their searches fail.</source>
        <translation>只有当条目恰好位于文件工具的命名空间中、键是以斜杠开头的普通路径、且值的 &quot;content&quot; 是文本时，文件工具才能看到它。该命名空间或其下级中任何其他类型的 &quot;content&quot; 都会使它们的搜索失败。</translation>
    </message>
    <message>
        <source>Save it with a key such as &quot;/notes.md&quot; and a value from deepagents&apos; create_file_data, and delete this one. Move records that aren&apos;t files to a namespace beside that of the files, not below it.</source>
        <translation>用 &quot;/notes.md&quot; 这样的键和 deepagents 的 create_file_data 生成的值保存它，并删除这一个。把不是文件的记录移到与文件命名空间同级（而非下级）的命名空间。</translation>
    </message>
    <message>
        <source>A thread loads its memory files once, when it starts, and keeps that copy in its prompt. Later changes and deletions, in the Store or on disk, don&apos;t reach it.</source>
        <translation>线程只在开始时加载一次记忆文件，并把这份副本留在提示词中。之后在 Store 或磁盘上的修改和删除都不会影响它。</translation>
    </message>
    <message>
        <source>Start a new thread, which loads the present text. To be rid of the old text, delete those threads.</source>
        <translation>新建线程，它会加载当前的文本。要清除旧文本，请删除那些线程。</translation>
    </message>
    <message>
        <source>A memory file was never loaded</source>
        <translation>有记忆文件从未被加载</translation>
    </message>
    <message>
        <source>memory files that were never loaded</source>
        <translation>从未被加载的记忆文件</translation>
    </message>
    <message>
        <source>Only the paths in memory= are loaded, and one that leads to no file is passed over without a word. They are the agent&apos;s own paths: they start at the backend&apos;s root, and include the route&apos;s prefix.</source>
        <translation>只有 memory= 中的路径会被加载，找不到文件的路径会被悄悄跳过。这些是智能体自己的路径：从后端的根目录算起，并包含路由前缀。</translation>
    </message>
    <message>
        <source>Put the file&apos;s path in memory=, as read_file would take it, and start a new thread. A thread that found no file never looks again.</source>
        <translation>按 read_file 接受的写法，把该文件的路径写入 memory=，然后开始一个新线程。没找到文件的线程不会再次查找。</translation>
    </message>
    <message>
        <source>A skill is skipped</source>
        <translation>有技能被跳过</translation>
    </message>
    <message>
        <source>skipped skills</source>
        <translation>被跳过的技能</translation>
    </message>
    <message>
        <source>The model is told only of files at SOURCE/NAME/SKILL.md, where SOURCE is in skills=, and only if their front matter has a name and a description. The library passes over the rest.</source>
        <translation>模型只会得知位于 SOURCE/NAME/SKILL.md 的文件（SOURCE 须在 skills= 中），且其头部信息须包含 name 和 description。其余的都会被库跳过。</translation>
    </message>
    <message>
        <source>Name the folder above the skill&apos;s own in skills=. Save SKILL.md as plain UTF-8, and begin it with a name of its own and a description between two lines of ---; quote a value that has a colon. Then start a new thread.</source>
        <translation>在 skills= 中填写技能文件夹的上一级文件夹。把 SKILL.md 保存为不带 BOM 的 UTF-8，并在开头的两行 --- 之间写上独有的 name 和 description；含冒号的值要加引号。然后开始一个新线程。</translation>
    </message>
    <message>
        <source>Threads have an old list of skills</source>
        <translation>有线程的技能列表已过时</translation>
    </message>
    <message>
        <source>old lists of skills in threads</source>
        <translation>线程中过时的技能列表</translation>
    </message>
    <message>
        <source>A thread lists its skills once, when it starts. It reads a skill&apos;s instructions afresh, but never learns of a new skill, a deleted one or a new description.</source>
        <translation>线程只在开始时列出一次技能。它每次都会重新读取技能的说明，但不会得知新增的技能、已删除的技能或新的描述。</translation>
    </message>
    <message>
        <source>Start a new thread, or pass {&quot;skills_metadata&quot;: None} with the next input, which lists them again.</source>
        <translation>开始一个新线程，或在下一次输入中传入 {&quot;skills_metadata&quot;: None}，以重新列出技能。</translation>
    </message>
    <message>
        <source>Clean them up here. To have that happen by itself, make your Store with ttl={&quot;sweep_interval_minutes&quot;: 5}, and call its start_ttl_sweeper(), which does nothing without that setting.</source>
        <translation>在这里清理它们。要自动清理，请在创建 Store 时传入 ttl={&quot;sweep_interval_minutes&quot;: 5}，并调用它的 start_ttl_sweeper()；没有该设置，这个调用不起作用。</translation>
    </message>
    <message>
        <source>evicted results and pictures kept for good</source>
        <translation>被永久保留的转存结果和图片</translation>
    </message>
    <message>
        <source>The agent moves oversized tool results, pictures and summarised conversations into files. In a thread they go when the thread does; in the Store or on disk they stay, and other threads can read them.</source>
        <translation>智能体会把超大的工具结果、图片和已摘要的对话转存为文件。在线程中，它们随线程一起消失；在 Store 或磁盘上则会一直保留，其他线程也能读取。</translation>
    </message>
    <message>
        <source>Give your CompositeBackend artifacts_root=&quot;/artifacts&quot; and the route &quot;/artifacts/&quot;: StateBackend(), and leave offload_binary_content off. Then clean up those that are there; older threads can&apos;t read them afterwards.</source>
        <translation>为 CompositeBackend 设置 artifacts_root=&quot;/artifacts&quot; 和路由 &quot;/artifacts/&quot;: StateBackend()，并且不要开启 offload_binary_content。然后清理已有的文件；此后较早的线程将无法读取它们。</translation>
    </message>
    <message>
        <source>Replace the credential with a new one. Then delete the item or file that holds it or, if it is in a thread, the whole thread, whose history keeps it. Pass credentials in the run&apos;s context or the environment.</source>
        <translation>更换新的凭据。然后删除含有它的条目或文件；如果它在线程中，则删除整个线程，因为线程的历史会保留它。通过运行的上下文或环境变量传递凭据。</translation>
    </message>
    <message>
        <source>Read it, and look at its history to see which conversation wrote it. If it shouldn&apos;t be there, delete it. Never let a memory grant a permission.</source>
        <translation>阅读它，并查看它的历史，了解是哪次对话写入的。如果不该存在，就删除它。绝不要让记忆授予权限。</translation>
    </message>
    <message>
        <source>History may differ from the run</source>
        <translation>历史可能与实际运行不符</translation>
    </message>
    <message>
        <source>A route does nothing</source>
        <translation>有路由不起作用</translation>
    </message>
    <message>
        <source>routes that can&apos;t match</source>
        <translation>无法匹配的路由</translation>
    </message>
    <message>
        <source>The file tools tidy every path and start it with a slash before looking for a route. Files meant for a route that can&apos;t match go to the default place, which usually ends with the thread.</source>
        <translation>文件工具在查找路由前，会规范化每个路径并使其以斜杠开头。路由无法匹配时，文件会写入默认位置，通常随线程一起消失。</translation>
    </message>
    <message>
        <source>A file missed its route</source>
        <translation>有文件未命中路由</translation>
    </message>
    <message>
        <source>files that missed their route</source>
        <translation>错过路由的文件</translation>
    </message>
    <message>
        <source>Only paths that start with a route&apos;s exact prefix take that route. The write succeeded, but no other thread can see the file, so the agent seems to forget it.</source>
        <translation>只有以路由前缀精确开头的路径才会走该路由。写入虽然成功，但其他线程看不到该文件，智能体就像是忘了它。</translation>
    </message>
    <message>
        <source>Different users share one namespace</source>
        <translation>不同用户共用一个命名空间</translation>
    </message>
    <message>
        <source>namespaces that several users write to</source>
        <translation>多个用户写入的命名空间</translation>
    </message>
    <message>
        <source>Every thread that uses a namespace can list, read and overwrite all its files, so what one user tells the agent can reach another.</source>
        <translation>使用同一命名空间的线程都能列出、读取和覆盖其中的所有文件，因此一个用户告诉智能体的内容可能泄露给另一个用户。</translation>
    </message>
    <message>
        <source>Threads use an old copy of a memory</source>
        <translation>线程在使用记忆的旧副本</translation>
    </message>
    <message>
        <source>old copies of memories in threads</source>
        <translation>线程中记忆的旧副本</translation>
    </message>
    <message>
        <source>Expired items can still be read</source>
        <translation>过期条目仍可读取</translation>
    </message>
    <message>
        <source>expired items</source>
        <translation>已过期的条目</translation>
    </message>
    <message>
        <source>An item stays in the Store after its time is up, until something sweeps it away. Agents still get it, unless PostgreSQL is set to omit it, and a read can even renew it.</source>
        <translation>条目到期后仍留在 Store 中，直到被清扫。除非 PostgreSQL 设置为忽略过期条目，否则智能体仍能读到它，读取甚至会使其续期。</translation>
    </message>
    <message>
        <source>Evicted results are kept for good</source>
        <translation>转存的结果被永久保留</translation>
    </message>
    <message>
        <source>A memory is saved more than once</source>
        <translation>同一记忆保存了多份</translation>
    </message>
    <message>
        <source>duplicate memories</source>
        <translation>重复的记忆</translation>
    </message>
    <message>
        <source>The agent saved a copy instead of editing the original. Copies cost tokens, and contradict each other once one is edited.</source>
        <translation>智能体没有编辑原文件，而是另存了副本。副本会消耗 token，其中一份被编辑后还会相互矛盾。</translation>
    </message>
    <message>
        <source>Keep one and clean up the others. Tell the agent to edit the file that exists.</source>
        <translation>保留一份，清理其余的。告诉智能体去编辑已有的文件。</translation>
    </message>
    <message>
        <source>A credential is stored</source>
        <translation>存储中含有凭据</translation>
    </message>
    <message>
        <source>stored credentials</source>
        <translation>存储的凭据</translation>
    </message>
    <message>
        <source>Anyone with the database or a backup can read it, and an agent can repeat what is in its files. LangGraph also saves plain values from a run&apos;s &quot;configurable&quot; with every step. It was recognised by its shape, and not tried against any service.</source>
        <translation>任何拿到数据库或备份的人都能读到它，智能体也可能复述文件中的内容。LangGraph 还会在每一步保存运行的 &quot;configurable&quot; 中的简单值。该凭据按格式识别，未向任何服务验证。</translation>
    </message>
    <message>
        <source>A memory may be giving orders</source>
        <translation>有记忆可能在下达指令</translation>
    </message>
    <message>
        <source>memories that give orders</source>
        <translation>发号施令的记忆</translation>
    </message>
    <message>
        <source>Memories go back into the prompt, so text that someone got saved once can steer later threads. This check is a heuristic: it goes by wording, and can be wrong either way.</source>
        <translation>记忆会回到提示词中，因此他人设法存入的文本可以左右之后的线程。这是启发式检查：仅依据措辞，可能误报或漏报。</translation>
    </message>
    <message>
        <source>A search by meaning misses some items</source>
        <translation>语义搜索会漏掉一些条目</translation>
    </message>
    <message>
        <source>items without a vector among embedded ones</source>
        <translation>在已有向量的条目中缺少向量的条目</translation>
    </message>
    <message>
        <source>They were put with index=False or by a Store with no index, or have no text in the indexed fields. A search with a query returns only items that have a vector.</source>
        <translation>它们是用 index=False 或由没有索引的 Store 写入的，或者被索引的字段中没有文本。带查询的搜索只返回有向量的条目。</translation>
    </message>
    <message>
        <source>Embed them here, or with the `embed` command. Give every program that writes them the same index.</source>
        <translation>在这里或用 `embed` 命令为它们生成向量。让所有写入它们的程序使用同一个索引配置。</translation>
    </message>
    <message>
        <source>A vector may be of an old text</source>
        <translation>有向量可能对应旧文本</translation>
    </message>
    <message>
        <source>vectors older than their item</source>
        <translation>比所属条目更旧的向量</translation>
    </message>
    <message>
        <source>A put with index=False or by a Store with no index leaves the old vector in place, and so does a value that loses a field. This is inferred from the times, so the embedded text may be the same.</source>
        <translation>用 index=False 或由没有索引的 Store 写入时，旧向量会原样保留；值中少了某个字段时也是如此。这是根据时间推断的，所以被嵌入的文本也可能没有变。</translation>
    </message>
    <message>
        <source>Embeddings outlived their items</source>
        <translation>条目已删除，嵌入向量仍在</translation>
    </message>
    <message>
        <source>embeddings with no item</source>
        <translation>没有条目的嵌入向量</translation>
    </message>
    <message>
        <source>Deleting an item from a SQLite Store leaves its embeddings behind. They take space, and a new item with the same key can be found by the old text.</source>
        <translation>从 SQLite Store 删除条目后，其嵌入向量会残留。它们占用空间，还会使同键的新条目被旧文本搜到。</translation>
    </message>
    <message>
        <source>Clean them up here, and run PRAGMA foreign_keys = ON on the Store&apos;s connection.</source>
        <translation>在这里清理它们，并在 Store 的连接上执行 PRAGMA foreign_keys = ON。</translation>
    </message>
    <message>
        <source>selected</source>
        <translation>所选内容</translation>
    </message>
    <message>
        <source>by the rules {0}</source>
        <translation>按规则 {0}</translation>
    </message>
    <message>
        <source>idle for {0}</source>
        <translation>闲置达 {0}</translation>
    </message>
    <message>
        <source>not updated for {0}</source>
        <translation>{0} 内未更新</translation>
    </message>
    <message>
        <source>everything</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>without an item</source>
        <translation>无对应条目</translation>
    </message>
    <message>
        <source>{0} under {1}</source>
        <translation>{0}（{1} 下）</translation>
    </message>
    <message>
        <source>from {0} to {1}</source>
        <translation>从 {0} 到 {1}</translation>
    </message>
    <message>
        <source>the whole Store</source>
        <translation>整个 Store</translation>
    </message>
    <message>
        <source>the top</source>
        <translation>顶层</translation>
    </message>
    <message>
        <source>the data of {0}</source>
        <translation>{0} 的数据</translation>
    </message>
    <message>
        <source>a user&apos;s data</source>
        <translation>某个用户的数据</translation>
    </message>
    <message>
        <source>This changes {0} in one transaction, which may lock {1} for longer than the 5 seconds that an agent waits. An agent that writes meanwhile would fail with &quot;database is locked&quot;; stop it first, or choose a quiet moment.</source>
        <translation>此操作会在一个事务中更改 {0}，锁定 {1} 的时间可能超过智能体等待的 5 秒。其间写入的智能体会因“database is locked”而失败；请先停止它，或选择空闲时段。</translation>
    </message>
    <message>
        <source>loaded {0} (inferred from its user)</source>
        <translation>加载过 {0}（根据其用户推断）</translation>
    </message>
    <message>
        <source>loaded {0} (inferred from its text)</source>
        <translation>加载过 {0}（根据其文本推断）</translation>
    </message>
    <message>
        <source>loaded {0}, but nothing decides whose</source>
        <translation>加载过 {0}，但无法确定是谁的文件</translation>
    </message>
    <message>
        <source>The rule {0!r} needs a namespace and an age; type it like users.*.episodic=7d.</source>
        <translation>规则 {0!r} 需要命名空间和时长；请按 users.*.episodic=7d 的形式输入。</translation>
    </message>
    <message>
        <source>In the rule {0!r}, * must stand for a whole label; type it like users.*.episodic=7d.</source>
        <translation>在规则 {0!r} 中，* 必须代表完整的标签；请按 users.*.episodic=7d 的形式输入。</translation>
    </message>
    <message>
        <source>{0!r} is not an age; give a number and one of s, m, h, d or w, like 7d.</source>
        <translation>{0!r} 不是有效的时长；请输入数字加 s、m、h、d 或 w，如 7d。</translation>
    </message>
    <message>
        <source>The age {0!r} is over a thousand years; give a shorter one.</source>
        <translation>时长 {0!r} 超过一千年；请缩短。</translation>
    </message>
    <message>
        <source>The inspector hit a fault of its own ({0}); the terminal has the details to report.</source>
        <translation>程序发生内部错误（{0}）；可用于报告的详情见终端。</translation>
    </message>
    <message>
        <source>The route {0!r} has no leading slash, so it matches nothing; did you mean &apos;/{1}&apos;?</source>
        <translation>路由 {0!r} 缺少开头的斜杠，无法匹配任何路径；是否想输入 &apos;/{1}&apos;？</translation>
    </message>
    <message>
        <source>The route to {0!r} has no prefix; use / for the default route.</source>
        <translation>指向 {0!r} 的路由没有前缀；默认路由请用 /。</translation>
    </message>
    <message>
        <source>The route {0!r} leads to {1!r}, which no name can be; remove the NUL from it.</source>
        <translation>路由 {0!r} 指向 {1!r}，这不是合法名称；请删除其中的 NUL。</translation>
    </message>
    <message>
        <source>The route {0!r} leads to {1!r}; it must lead to state, disk, disk:PATH or store:NAMESPACE.</source>
        <translation>路由 {0!r} 指向 {1!r}；它必须指向 state、disk、disk:PATH 或 store:NAMESPACE。</translation>
    </message>
    <message>
        <source>The route {0!r} must be PREFIX=TARGET, where TARGET is state, disk, disk:PATH or store:NAMESPACE.</source>
        <translation>路由 {0!r} 必须形如 PREFIX=TARGET，其中 TARGET 为 state、disk、disk:PATH 或 store:NAMESPACE。</translation>
    </message>
    <message>
        <source>Without an OS sandbox the program runs with your own rights. Python&apos;s own writes still go to copies, and its connections only to allowed hosts. But shell commands, other programs and native libraries can change any of your files and databases and reach the network, and all your files can be read.</source>
        <translation>没有系统级沙箱时，程序以你本人的权限运行。Python 自身的写入仍然落在副本上，连接也仅限于已允许的主机。但 shell 命令、其他程序和原生库可以更改你的任何文件和数据库，也可以访问网络，你的所有文件都可被读取。</translation>
    </message>
    <message>
        <source>Without an OS sandbox your agent&apos;s code runs with your own rights. Its checkpointer, Store and workspace are still swapped for scratch ones, but shell commands, subprocesses and native libraries can change any of your files and reach the network, and all your files can be read.</source>
        <translation>没有系统级沙箱时，智能体的代码将以你的权限运行。它的检查点保存器、Store 和工作区仍会换成临时副本，但 shell 命令、子进程和原生库可以修改你的任何文件并访问网络，你的所有文件也都可被读取。</translation>
    </message>
    <message>
        <source>The namespace {0!r} has an empty label; type it like users.alice.memories.</source>
        <translation>命名空间 {0!r} 含有空标签；请按 users.alice.memories 的形式输入。</translation>
    </message>
    <message>
        <source>There is no thread {0!r}; `threads` lists those that exist.</source>
        <translation>没有线程 {0!r}；`threads` 可列出现有线程。</translation>
    </message>
    <message>
        <source>Thread {0!r} has no checkpoint {1!r}; `history` lists those it has.</source>
        <translation>线程 {0!r} 没有检查点 {1!r}；`history` 可列出它的检查点。</translation>
    </message>
    <message>
        <source>The agent doesn&apos;t let a reviewer {0} `{1}`; {2} it.</source>
        <translation>智能体不允许审批人对 `{1}` 执行 {0}；请选择 {2}。</translation>
    </message>
    <message>
        <source>An edit needs the call&apos;s new arguments.</source>
        <translation>编辑调用时需要提供新参数。</translation>
    </message>
    <message>
        <source>approve</source>
        <translation>批准</translation>
    </message>
    <message>
        <source>edit</source>
        <translation>编辑</translation>
    </message>
    <message>
        <source>reject</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>Three places, one agent</source>
        <translation>三个位置，一个智能体</translation>
    </message>
    <message>
        <source>The same write_file call lands in the thread, the Store or on disk. Only the path differs.</source>
        <translation>同样的 write_file 调用会落到线程、Store 或磁盘，区别只在路径。</translation>
    </message>
    <message>
        <source>Two users, separate namespaces</source>
        <translation>两个用户，各自的命名空间</translation>
    </message>
    <message>
        <source>The namespace holds the user&apos;s id, so the same path is a different item for each user.</source>
        <translation>命名空间包含用户 ID，因此同一路径对每个用户都是不同的条目。</translation>
    </message>
    <message>
        <source>Two users, one shared namespace</source>
        <translation>两个用户，共用命名空间</translation>
    </message>
    <message>
        <source>The namespace leaves the user out, so Bob reads Alice&apos;s memory and then overwrites it.</source>
        <translation>命名空间不区分用户，于是 Bob 读到了 Alice 的记忆，还覆盖了它。</translation>
    </message>
    <message>
        <source>A Store as the default backend</source>
        <translation>以 Store 作为默认后端</translation>
    </message>
    <message>
        <source>Everything outlives the thread, even the long tool result that the agent moved out of its way.</source>
        <translation>线程结束后一切都会保留，连智能体转存的长工具结果也不例外。</translation>
    </message>
    <message>
        <source>Approvals and permissions</source>
        <translation>审批与权限</translation>
    </message>
    <message>
        <source>An edit of a memory waits for your decision, and a write under /policies/ is denied.</source>
        <translation>对记忆的编辑需等待你的决定，/policies/ 下的写入则被拒绝。</translation>
    </message>
    <message>
        <source>New process, new in-memory saver, same thread</source>
        <translation>新进程，新的内存保存器，同一线程</translation>
    </message>
    <message>
        <source>State lives in the saver, and this saver lives in the process.</source>
        <translation>状态存在保存器中，而这个保存器存在进程中。</translation>
    </message>
    <message>
        <source>missing</source>
        <translation>丢失</translation>
    </message>
    <message>
        <source>New process, same SQLite saver, same thread</source>
        <translation>新进程，同一 SQLite 保存器，同一线程</translation>
    </message>
    <message>
        <source>The thread&apos;s files come back from its checkpoints.</source>
        <translation>线程的文件从检查点恢复。</translation>
    </message>
    <message>
        <source>restored</source>
        <translation>已恢复</translation>
    </message>
    <message>
        <source>Same SQLite saver, other thread</source>
        <translation>同一 SQLite 保存器，另一线程</translation>
    </message>
    <message>
        <source>State belongs to one thread, whatever the saver.</source>
        <translation>无论使用哪种保存器，状态都只属于一个线程。</translation>
    </message>
    <message>
        <source>not visible; the first thread still reads them</source>
        <translation>不可见；原线程仍可读取</translation>
    </message>
    <message>
        <source>New process, same disk root, other thread</source>
        <translation>新进程，同一磁盘根目录，另一线程</translation>
    </message>
    <message>
        <source>Files on disk belong to no thread and no process.</source>
        <translation>磁盘上的文件不属于任何线程或进程。</translation>
    </message>
    <message>
        <source>readable</source>
        <translation>可读取</translation>
    </message>
    <message>
        <source>Same Store and namespace, other thread</source>
        <translation>同一 Store 和命名空间，另一线程</translation>
    </message>
    <message>
        <source>A namespace is shared by every thread that names it.</source>
        <translation>命名空间由所有使用它的线程共享。</translation>
    </message>
    <message>
        <source>Same Store, other namespace</source>
        <translation>同一 Store，另一命名空间</translation>
    </message>
    <message>
        <source>The namespace is all that keeps two projects apart.</source>
        <translation>两个项目仅靠命名空间隔开。</translation>
    </message>
    <message>
        <source>not visible</source>
        <translation>不可见</translation>
    </message>
    <message>
        <source>Another project wrongly given the same namespace</source>
        <translation>另一项目误用了同一命名空间</translation>
    </message>
    <message>
        <source>This namespace leaves the project out, so both projects get the same one.</source>
        <translation>这个命名空间不区分项目，因此两个项目用的是同一个。</translation>
    </message>
    <message>
        <source>readable: a leak</source>
        <translation>可读取：发生泄露</translation>
    </message>
    <message>
        <source>New process, new in-memory Store</source>
        <translation>新进程，新的内存 Store</translation>
    </message>
    <message>
        <source>An in-memory Store outlives threads, but not the process.</source>
        <translation>内存 Store 比线程长久，但随进程消失。</translation>
    </message>
    <message>
        <source>New process, same SQLite Store</source>
        <translation>新进程，同一 SQLite Store</translation>
    </message>
    <message>
        <source>A Store in a database outlives the process too.</source>
        <translation>数据库中的 Store 在进程结束后依然存在。</translation>
    </message>
    <message>
        <source>The variable {0!r} in {1} can&apos;t be set; correct it.</source>
        <translation>无法设置 {1} 中的变量 {0!r}；请更正。</translation>
    </message>
    <message>
        <source>A variable to allow must be given as NAME or NAME=VALUE; check what was typed.</source>
        <translation>要放行的变量必须写成 NAME 或 NAME=VALUE；请检查输入。</translation>
    </message>
    <message>
        <source>The variable {0} is not set; set it, or leave it out.</source>
        <translation>变量 {0} 未设置；请设置它，或将其去掉。</translation>
    </message>
    <message>
        <source>`expect` is {0!r}; it must be {1} or {2}TEXT.</source>
        <translation>`expect` 为 {0!r}；它必须是 {1} 或 {2}TEXT。</translation>
    </message>
    <message>
        <source>not run</source>
        <translation>未运行</translation>
    </message>
    <message>
        <source>unknown: a node wrote, and it can&apos;t be told for which call</source>
        <translation>未知：某个节点有写入，但无法判断属于哪次调用</translation>
    </message>
    <message>
        <source>other contents</source>
        <translation>其他内容</translation>
    </message>
    <message>
        <source>{0} holds over {1}, too much to copy for a run; open a smaller folder, or install bubblewrap 0.11 or later, which needs no copy.</source>
        <translation>{0} 超过 {1}，太大而无法为运行复制；请打开较小的文件夹，或安装无需复制的 bubblewrap 0.11 及以上版本。</translation>
    </message>
    <message>
        <source>The fork may be partial: {0}</source>
        <translation>分叉可能不完整：{0}</translation>
    </message>
    <message>
        <source>The fork leaves out {0}, which can&apos;t be rebuilt from plain data.</source>
        <translation>分叉略过了 {0}，它无法由纯数据重建。</translation>
    </message>
    <message>
        <source>There is no Python at {0}; give an interpreter or an environment&apos;s folder.</source>
        <translation>{0} 处没有 Python；请指定解释器或环境文件夹。</translation>
    </message>
    <message>
        <source>the interpreter that you gave</source>
        <translation>你指定的解释器</translation>
    </message>
    <message>
        <source>the inspector&apos;s own environment</source>
        <translation>本程序自身的环境</translation>
    </message>
    <message>
        <source>the project&apos;s {0}</source>
        <translation>项目的 {0}</translation>
    </message>
    <message>
        <source>the .venv of {0}</source>
        <translation>{0} 的 .venv</translation>
    </message>
    <message>
        <source>the active environment</source>
        <translation>当前激活的环境</translation>
    </message>
    <message>
        <source>{0} doesn&apos;t run ({1}); choose the interpreter in which the agent runs.</source>
        <translation>{0} 无法运行（{1}）；请选择运行智能体所用的解释器。</translation>
    </message>
    <message>
        <source>{0} doesn&apos;t answer as Python 3 does; choose the interpreter in which the agent runs.</source>
        <translation>{0} 的响应不像 Python 3；请选择运行智能体所用的解释器。</translation>
    </message>
    <message>
        <source>LangGraph is not installed in {0}; choose the interpreter in which the agent runs.</source>
        <translation>{0} 中未安装 LangGraph；请选择运行该智能体的解释器。</translation>
    </message>
    <message>
        <source>{0} has {1} {2}, and the sandbox needs {3} or later; upgrade it.</source>
        <translation>{0} 中的 {1} 是 {2}，而沙箱需要 {3} 或更高版本；请升级。</translation>
    </message>
    <message>
        <source>{0} turns it off</source>
        <translation>{0} 已将其关闭</translation>
    </message>
    <message>
        <source>bubblewrap exists only on Linux</source>
        <translation>bubblewrap 仅适用于 Linux</translation>
    </message>
    <message>
        <source>bubblewrap is not installed; install the package `bubblewrap`</source>
        <translation>未安装 bubblewrap；请安装 `bubblewrap` 软件包</translation>
    </message>
    <message>
        <source>bubblewrap can&apos;t start ({0}); allow unprivileged user namespaces</source>
        <translation>bubblewrap 无法启动（{0}）；请允许非特权用户命名空间</translation>
    </message>
    <message>
        <source>The agent sees only the system&apos;s libraries, its Python, and copy-on-write views of its project and the workspace. It has a clean environment, and no network but its model&apos;s endpoint.</source>
        <translation>智能体只能看到系统库、它的 Python，以及项目和工作区的写时复制视图。它的环境是干净的，除模型端点外无法访问网络。</translation>
    </message>
    <message>
        <source>no reason given</source>
        <translation>未说明原因</translation>
    </message>
    <message>
        <source>There is no OS sandbox: {0}.</source>
        <translation>没有系统级沙箱：{0}。</translation>
    </message>
    <message>
        <source>The built-in agent runs on copies in its own process, with no shell.</source>
        <translation>内置智能体在独立进程中基于副本运行，没有 shell。</translation>
    </message>
    <message>
        <source>no OS sandbox</source>
        <translation>无系统级沙箱</translation>
    </message>
    <message>
        <source>The lab has no experiment {0!r}; choose from {1}.</source>
        <translation>实验室中没有实验 {0!r}；请从 {1} 中选择。</translation>
    </message>
    <message>
        <source>Running the experiments</source>
        <translation>正在运行实验</translation>
    </message>
    <message>
        <source>{0} of {1} identical</source>
        <translation>{0}/{1} 个相同</translation>
    </message>
    <message>
        <source>{0} of {1} not found</source>
        <translation>{0}/{1} 个未找到</translation>
    </message>
    <message>
        <source>{0} of {1} different</source>
        <translation>{0}/{1} 个不同</translation>
    </message>
    <message>
        <source>thread {0}: {1}</source>
        <translation>线程 {0}：{1}</translation>
    </message>
    <message>
        <source>nothing was read</source>
        <translation>未读到任何内容</translation>
    </message>
    <message>
        <source>Can&apos;t start {0}: {1}; check the agent&apos;s interpreter.</source>
        <translation>无法启动 {0}：{1}；请检查智能体的解释器。</translation>
    </message>
    <message>
        <source>It is outside the workspace, and the sandbox kept it from the real disk.</source>
        <translation>它在工作区之外，沙箱已阻止它写入真实磁盘。</translation>
    </message>
    <message>
        <source>One call changed {0:,} files; only the first {1:,} are listed.</source>
        <translation>一次调用更改了 {0:,} 个文件；仅列出前 {1:,} 个。</translation>
    </message>
    <message>
        <source>Nothing changed</source>
        <translation>没有变化</translation>
    </message>
    <message>
        <source>The place is where the agent&apos;s route table would have led it.</source>
        <translation>该位置是按智能体的路由表本应到达的位置。</translation>
    </message>
    <message>
        <source>It went to {0}, whose contents the sandbox can&apos;t see.</source>
        <translation>它写入了 {0}，沙箱看不到其中的内容。</translation>
    </message>
    <message>
        <source>No file changed</source>
        <translation>没有文件被更改</translation>
    </message>
    <message>
        <source>The tool reported success.</source>
        <translation>工具报告成功。</translation>
    </message>
    <message>
        <source>Seen at the storage</source>
        <translation>在存储层观测到</translation>
    </message>
    <message>
        <source>The sandbox watched this change happen.</source>
        <translation>沙箱观测到了这次更改。</translation>
    </message>
    <message>
        <source>{0} is still in the thread&apos;s files: a subagent&apos;s delete doesn&apos;t reach its parent.</source>
        <translation>{0} 仍在线程文件中：子智能体的删除不会传给父级。</translation>
    </message>
    <message>
        <source>The last write to {0} didn&apos;t last: a parallel step, subagent or outer graph undid it.</source>
        <translation>对 {0} 的最后一次写入未能保留：它被并行步骤、子智能体或外层图撤销了。</translation>
    </message>
    <message>
        <source>The sandbox stopped a write to {0}.</source>
        <translation>沙箱阻止了对 {0} 的写入。</translation>
    </message>
    <message>
        <source>The built-in agent has no model of its own; choose one as provider:model, or by its URL.</source>
        <translation>内置智能体没有自带模型；请以 provider:model 的形式或通过 URL 指定。</translation>
    </message>
    <message>
        <source>Starting the embedder</source>
        <translation>正在启动嵌入器</translation>
    </message>
    <message>
        <source>The embedder gave a vector with NaN or infinity in it; check the model.</source>
        <translation>嵌入器给出的向量含有 NaN 或无穷大；请检查模型。</translation>
    </message>
    <message>
        <source>The embedder&apos;s process ended with status {0}.</source>
        <translation>嵌入器进程已结束，状态码为 {0}。</translation>
    </message>
    <message>
        <source>The embedder didn&apos;t answer in {0:g} s; raise the limit (--timeout).</source>
        <translation>嵌入器在 {0:g} 秒内没有响应；请提高时限（--timeout）。</translation>
    </message>
    <message>
        <source>To accept that, allow an unprotected run (--allow-unprotected).</source>
        <translation>如果可以接受，请允许无保护运行（--allow-unprotected）。</translation>
    </message>
    <message>
        <source>The embedder {0!r} must look like FILE:NAME, such as agent.py:index.</source>
        <translation>嵌入器 {0!r} 必须写成 FILE:NAME，例如 agent.py:index。</translation>
    </message>
    <message>
        <source>There is no Python file {0}; check the embedder&apos;s path.</source>
        <translation>找不到 Python 文件 {0}；请检查嵌入器的路径。</translation>
    </message>
    <message>
        <source>There is no folder {0} for the embedder to read; check its path.</source>
        <translation>找不到供嵌入器读取的文件夹 {0}；请检查其路径。</translation>
    </message>
    <message>
        <source>There is no file {0}; check the agent&apos;s path.</source>
        <translation>没有文件 {0}；请检查智能体的路径。</translation>
    </message>
    <message>
        <source>The model&apos;s URL must look like http://localhost:8080/v1, with no password in it.</source>
        <translation>模型的 URL 必须形如 http://localhost:8080/v1，且不含密码。</translation>
    </message>
    <message>
        <source>{0} is not an empty folder; choose a new one in which to keep the run&apos;s storage.</source>
        <translation>{0} 不是空文件夹；请选择新文件夹来保留本次运行的存储。</translation>
    </message>
    <message>
        <source>The replay may be partial: {0}</source>
        <translation>回放可能不完整：{0}</translation>
    </message>
    <message>
        <source>A subagent&apos;s calls weren&apos;t recorded, so the files that it handed back, such as {0}, are written whole; whatever else it wrote is missing.</source>
        <translation>子智能体的调用未被记录，因此它交回的文件（如 {0}）会整体写入；它写入的其他内容则缺失。</translation>
    </message>
    <message>
        <source>The record doesn&apos;t tell where {0} of the thread&apos;s writes went, such as {1}; give their route to replay them faithfully.</source>
        <translation>记录未表明线程中 {0} 次写入的去向（如 {1}）；请指定其路由，以便如实回放。</translation>
    </message>
    <message>
        <source>{0} builds its agent as it runs; record it instead (--program).</source>
        <translation>{0} 在运行时才创建智能体；请改为录制它（--program）。</translation>
    </message>
    <message>
        <source>{0} shows no agent; write {1}:NAME.</source>
        <translation>{0} 中未发现智能体；请写成 {1}:NAME。</translation>
    </message>
    <message>
        <source>{0} has no graph {1!r}; write {2}:NAME, with one of {3}.</source>
        <translation>{0} 中没有图 {1!r}；请写成 {2}:NAME，可选 {3}。</translation>
    </message>
    <message>
        <source>{0} has several agents; write {1}:NAME, with one of {2}.</source>
        <translation>{0} 中有多个智能体；请写成 {1}:NAME，可选 {2}。</translation>
    </message>
    <message>
        <source>There is no file {0}; name the agent as FILE:NAME, or give a {1}.</source>
        <translation>没有文件 {0}；请以 FILE:NAME 指定智能体，或提供 {1}。</translation>
    </message>
    <message>
        <source>{0} lists no graphs; name the agent as FILE:NAME.</source>
        <translation>{0} 未列出任何图；请以 FILE:NAME 指定智能体。</translation>
    </message>
    <message>
        <source>The agent {0!r} is given as {1!r}; it must look like FILE:NAME.</source>
        <translation>智能体 {0!r} 被指定为 {1!r}；它必须形如 FILE:NAME。</translation>
    </message>
    <message>
        <source>The agent {0!r} is written in JavaScript, and the sandbox runs only Python agents.</source>
        <translation>智能体 {0!r} 用 JavaScript 编写，而沙箱只能运行 Python 智能体。</translation>
    </message>
    <message>
        <source>Can&apos;t read {0} as Python ({1}); name the agent as FILE:NAME.</source>
        <translation>无法将 {0} 作为 Python 读取（{1}）；请以 FILE:NAME 指定智能体。</translation>
    </message>
    <message>
        <source>succeeded</source>
        <translation>成功</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>refused</source>
        <translation>被拒绝</translation>
    </message>
    <message>
        <source>{0} of the calls ended otherwise than recorded, such as {1} {2} ({3}, now {4}); the data, routes or deepagents release may differ.</source>
        <translation>有 {0} 次调用的结果与记录不同，如 {1} {2}（原为 {3}，现为 {4}）；数据、路由或 deepagents 版本可能不同。</translation>
    </message>
    <message>
        <source>{0} of the recorded writes didn&apos;t happen again, such as the one to {1}.</source>
        <translation>记录中有 {0} 次写入未能重现，如对 {1} 的写入。</translation>
    </message>
    <message>
        <source>That call is no longer waiting for a decision.</source>
        <translation>该调用已不再等待决定。</translation>
    </message>
    <message>
        <source>The run&apos;s scratch folder can&apos;t be used ({0}); check TMPDIR and its free space.</source>
        <translation>无法使用本次运行的临时文件夹（{0}）；请检查 TMPDIR 及其可用空间。</translation>
    </message>
    <message>
        <source>{0}, line {1}: The agent has no tool `{2}`; use {3}.</source>
        <translation>{0}，第 {1} 行：智能体没有工具 `{2}`；请使用 {3}。</translation>
    </message>
    <message>
        <source>The model made the call {0} ({1}), but the graph ran no tool for it.</source>
        <translation>模型发出了调用 {0}（{1}），但图没有为它运行任何工具。</translation>
    </message>
    <message>
        <source>The agent never made the call {0} ({1}).</source>
        <translation>智能体从未发起调用 {0}（{1}）。</translation>
    </message>
    <message>
        <source>The agent paused with a question that is no approval: {0}</source>
        <translation>智能体因一个非审批类的问题而暂停：{0}</translation>
    </message>
    <message>
        <source>The agent paused before {0} ({1}); answered: {2}.</source>
        <translation>智能体在 {0}（{1}）之前暂停；已答复：{2}。</translation>
    </message>
    <message>
        <source>There is no script {0}; name a file, or a ready script: {1}.</source>
        <translation>没有脚本 {0}；请指定文件或现成的脚本：{1}。</translation>
    </message>
    <message>
        <source>{0} Expected: {1}.</source>
        <translation>{0} 预期：{1}。</translation>
    </message>
    <message>
        <source>{0} is nested more than {1} levels deep; flatten it.</source>
        <translation>{0} 的嵌套超过 {1} 层；请减少层级。</translation>
    </message>
    <message>
        <source>{0}, line {1}: TOML does not allow the character {2} there; type that part again.</source>
        <translation>{0} 第 {1} 行：TOML 不允许在此处使用字符 {2}；请重新输入该部分。</translation>
    </message>
    <message>
        <source>{0} is not valid TOML: {1}; correct that line.</source>
        <translation>{0} 不是有效的 TOML：{1}；请更正该行。</translation>
    </message>
    <message>
        <source>{0}, line {1}: {2}</source>
        <translation>{0}，第 {1} 行：{2}</translation>
    </message>
    <message>
        <source>`{0}` is not known here; did you mean `{1}`?</source>
        <translation>此处无法识别 `{0}`；是否想输入 `{1}`？</translation>
    </message>
    <message>
        <source>`{0}` is not known here; use {1}.</source>
        <translation>此处无法识别 `{0}`；请使用 {1}。</translation>
    </message>
    <message>
        <source>`{0}` must be text in quotes.</source>
        <translation>`{0}` 必须是带引号的文本。</translation>
    </message>
    <message>
        <source>`{0}` must be a table.</source>
        <translation>`{0}` 必须是表。</translation>
    </message>
    <message>
        <source>`{0}` must be a list.</source>
        <translation>`{0}` 必须是列表。</translation>
    </message>
    <message>
        <source>`{0}` must be true or false.</source>
        <translation>`{0}` 必须是 true 或 false。</translation>
    </message>
    <message>
        <source>`{0}` must be a whole number.</source>
        <translation>`{0}` 必须是整数。</translation>
    </message>
    <message>
        <source>`{0}` is {1!r}; it must be {2}.</source>
        <translation>`{0}` 为 {1!r}；它必须是 {2}。</translation>
    </message>
    <message>
        <source>`{0}` must be a list of texts in quotes.</source>
        <translation>`{0}` 必须是带引号文本的列表。</translation>
    </message>
    <message>
        <source>The script has no version; start it with `version = {0}`.</source>
        <translation>脚本没有版本号；请以 `version = {0}` 开头。</translation>
    </message>
    <message>
        <source>update Memory Inspector</source>
        <translation>请升级 Memory Inspector</translation>
    </message>
    <message>
        <source>use {0}</source>
        <translation>请使用 {0}</translation>
    </message>
    <message>
        <source>The script has version {0}, which this release can&apos;t read; {1}.</source>
        <translation>脚本的版本为 {0}，当前版本无法读取；{1}。</translation>
    </message>
    <message>
        <source>Start each {0} with [[{1}]], in double brackets.</source>
        <translation>每个 {0} 都应以双方括号的 [[{1}]] 开头。</translation>
    </message>
    <message>
        <source>This call has no tool; add a line such as `tool = &quot;write_file&quot;`.</source>
        <translation>此调用未指定工具；请添加一行，如 `tool = &quot;write_file&quot;`。</translation>
    </message>
    <message>
        <source>Another call has the id {0!r}; give each its own.</source>
        <translation>已有调用使用 ID {0!r}；请为每个调用指定不同的 ID。</translation>
    </message>
    <message>
        <source>`decision = &quot;edit&quot;` and `edited_args` go together.</source>
        <translation>`decision = &quot;edit&quot;` 和 `edited_args` 必须同时使用。</translation>
    </message>
    <message>
        <source>`operations` must list &quot;read&quot;, &quot;write&quot; or both.</source>
        <translation>`operations` 必须列出 &quot;read&quot;、&quot;write&quot; 或两者。</translation>
    </message>
    <message>
        <source>`paths` must list patterns that start with a slash, such as &quot;/secrets/**&quot;.</source>
        <translation>`paths` 必须列出以斜杠开头的模式，如 &quot;/secrets/**&quot;。</translation>
    </message>
    <message>
        <source>The agent&apos;s disk root is {0}, of which the sandbox shows only the project and workspace.</source>
        <translation>智能体的磁盘根目录是 {0}，沙箱只显示其中的项目和工作区。</translation>
    </message>
    <message>
        <source>The agent didn&apos;t finish its turn in {0:g} s; raise the time limit if it needs longer.</source>
        <translation>智能体未能在 {0:g} 秒内完成本轮；如需更长时间，请调高时限。</translation>
    </message>
    <message>
        <source>The agent didn&apos;t load in {0:g} s; raise the time limit if it needs longer.</source>
        <translation>智能体未能在 {0:g} 秒内加载；如需更长时间，请调高时限。</translation>
    </message>
    <message>
        <source>The agent sees {0} as empty; open that folder as a workspace to let it read there.</source>
        <translation>在智能体看来 {0} 是空的；将该文件夹作为工作区打开，它才能读取。</translation>
    </message>
    <message>
        <source>The agent&apos;s process ended with status {0}; its last output may say why.</source>
        <translation>智能体进程已退出，状态码 {0}；原因可能见其最后的输出。</translation>
    </message>
    <message>
        <source>The agent&apos;s process ended by {0}; its last output may say why.</source>
        <translation>智能体进程被 {0} 终止；原因可能见其最后的输出。</translation>
    </message>
    <message>
        <source>The run may reach only {0}, and not {1}.</source>
        <translation>本次运行只能访问 {0}，不能访问 {1}。</translation>
    </message>
    <message>
        <source>The run can reach its model at {0}:{1}.</source>
        <translation>本次运行可以访问位于 {0}:{1} 的模型。</translation>
    </message>
    <message>
        <source>Sandbox run</source>
        <translation>沙箱运行</translation>
    </message>
    <message>
        <source>Can&apos;t keep the run&apos;s storage in {0}: {1}.</source>
        <translation>无法将本次运行的存储保留在 {0}：{1}。</translation>
    </message>
    <message>
        <source>A source is empty; name a SQLite file, a database URL or a folder.</source>
        <translation>有数据源为空；请指定 SQLite 文件、数据库 URL 或文件夹。</translation>
    </message>
    <message>
        <source>A source holds a NUL character; type it again.</source>
        <translation>有数据源含有 NUL 字符；请重新输入。</translation>
    </message>
    <message>
        <source>A source is neither a path nor a URL, and may hold a password; correct it first.</source>
        <translation>有数据源既不是路径也不是 URL，且可能含有密码；请先更正。</translation>
    </message>
    <message>
        <source>{0}:// addresses can&apos;t be opened; give a SQLite file or a PostgreSQL, MongoDB or Redis URL, or the http(s):// address of an Agent Server that uses this database.</source>
        <translation>无法打开 {0}:// 地址；请提供 SQLite 文件，PostgreSQL、MongoDB 或 Redis 的 URL，或使用该数据库的 Agent Server 的 http(s):// 地址。</translation>
    </message>
    <message>
        <source>An in-memory database lives only inside its own process; give the saver a file instead.</source>
        <translation>内存数据库只存在于它自己的进程中；请让保存器改用文件。</translation>
    </message>
    <message>
        <source>{0} is not a valid server address; write it like http://127.0.0.1:2024.</source>
        <translation>{0} 不是有效的服务器地址；请写成 http://127.0.0.1:2024 的形式。</translation>
    </message>
    <message>
        <source>Can&apos;t read {0}: {1}; fix its permissions.</source>
        <translation>无法读取 {0}：{1}；请修正权限。</translation>
    </message>
    <message>
        <source>{0} is damaged; correct it, or delete it to start afresh.</source>
        <translation>{0} 已损坏；请更正，或删除后重新开始。</translation>
    </message>
    <message>
        <source>Undo files can be kept for {0} to {1} days; choose in between.</source>
        <translation>撤销文件可保留 {0} 至 {1} 天；请在此范围内选择。</translation>
    </message>
    <message>
        <source>{0} was left alone, as it is no connection that can be replaced. {1}</source>
        <translation>{0} 不是可替换的连接文件，因此未作改动。{1}</translation>
    </message>
    <message>
        <source>A path in the connection is not UTF-8 text, so it can&apos;t be saved; rename it.</source>
        <translation>连接中有路径不是 UTF-8 文本，无法保存；请将其重命名。</translation>
    </message>
    <message>
        <source>{0!r} is not a colour; use {1} or #rrggbb.</source>
        <translation>{0!r} 不是有效的颜色；请使用 {1} 或 #rrggbb。</translation>
    </message>
    <message>
        <source>It has version {0}, and this release reads {1}; upgrade it.</source>
        <translation>它的版本为 {0}，而当前程序只能读取 {1}；请升级程序。</translation>
    </message>
    <message>
        <source>It is not a saved connection; one starts with version = 1 and sources = [&quot;...&quot;].</source>
        <translation>这不是已保存的连接；连接文件以 version = 1 和 sources = [&quot;...&quot;] 开头。</translation>
    </message>
    <message>
        <source>`version` must be 1 or 2.</source>
        <translation>`version` 必须是 1 或 2。</translation>
    </message>
    <message>
        <source>`{0}` can&apos;t be kept in this file; use the system keyring or an environment variable.</source>
        <translation>`{0}` 不能保存在此文件中；请使用系统密钥环或环境变量。</translation>
    </message>
    <message>
        <source>A source holds a password; take it out, or write ${NAME} to read it from a variable.</source>
        <translation>有数据源含有密码；请将其移除，或写成 ${NAME} 以从变量读取。</translation>
    </message>
    <message>
        <source>A saved connection can&apos;t name another one; list that one&apos;s sources instead.</source>
        <translation>已保存的连接不能引用另一个连接；请直接列出那个连接的数据源。</translation>
    </message>
    <message>
        <source>`{0}` is below [routes], so it reads as a route; move it above that heading.</source>
        <translation>`{0}` 位于 [routes] 之下，会被当作路由；请移到该标题之前。</translation>
    </message>
    <message>
        <source>The PostgreSQL URL has an @ after its host; write @ as %40 and / as %2F in a password.</source>
        <translation>PostgreSQL URL 的主机名之后有 @；密码中的 @ 请写成 %40，/ 请写成 %2F。</translation>
    </message>
    <message>
        <source>service {0}</source>
        <translation>服务 {0}</translation>
    </message>
    <message>
        <source>A call to {0} has no result, and the conversation went on after it.</source>
        <translation>对 {0} 的一次调用没有结果，而对话已继续。</translation>
    </message>
    <message>
        <source>{1:,} calls to {0} have no result, and the conversation went on after them.</source>
        <translation>对 {0} 的 {1:,} 次调用没有结果，而对话已继续。</translation>
    </message>
    <message>
        <source>A node raised while it used the Store, and the run stopped: {1}</source>
        <translation>有节点在使用 Store 时抛出异常，运行已停止：{1}</translation>
    </message>
    <message>
        <source>{0} raised, and the run went on without it: {1}</source>
        <translation>{0} 抛出异常，运行在没有其结果的情况下继续：{1}</translation>
    </message>
    <message>
        <source>One of the calls to {0} raised, and the run stopped: {1}</source>
        <translation>对 {0} 的调用之一抛出异常，运行已停止：{1}</translation>
    </message>
    <message>
        <source>{0} raised, and the run stopped: {1}</source>
        <translation>{0} 抛出异常，运行已停止：{1}</translation>
    </message>
    <message>
        <source>{0} on {1}</source>
        <translation>{1} 上的 {0}</translation>
    </message>
    <message>
        <source>The step that failed</source>
        <translation>失败的步骤</translation>
    </message>
    <message>
        <source>No system keyring is available, so the secret is kept only until the window closes; unlock or install one, or take the secret from an environment variable.</source>
        <translation>系统密钥环不可用，密码或密钥只保留到窗口关闭；请解锁或安装密钥环，或改从环境变量读取。</translation>
    </message>
    <message>
        <source>The system keyring refused to delete the secret; unlock it and try again.</source>
        <translation>系统密钥环拒绝删除该密码或密钥；请解锁后再试。</translation>
    </message>
    <message>
        <source>Can&apos;t save {0}: {1}; free some space or fix its permissions.</source>
        <translation>无法保存 {0}：{1}；请释放空间或修正权限。</translation>
    </message>
    <message>
        <source>Line {0} of {1} holds a NUL character, so it is not UTF-8 text; save the file as UTF-8.</source>
        <translation>{1} 的第 {0} 行含有 NUL 字符，因此不是 UTF-8 文本；请以 UTF-8 保存该文件。</translation>
    </message>
    <message>
        <source>{0} is not a regular file; check the path.</source>
        <translation>{0} 不是普通文件；请检查路径。</translation>
    </message>
    <message>
        <source>Can&apos;t read {0}: {1}; check the path.</source>
        <translation>无法读取 {0}：{1}；请检查路径。</translation>
    </message>
    <message>
        <source>{0} is over 1 MB, too large for a settings file; check the path.</source>
        <translation>{0} 超过 1 MB，作为设置文件过大；请检查路径。</translation>
    </message>
    <message>
        <source>Line {0} of {1} is not UTF-8 text; save the file as UTF-8.</source>
        <translation>{1} 的第 {0} 行不是 UTF-8 文本；请以 UTF-8 保存该文件。</translation>
    </message>
    <message>
        <source>Line {0} of {1} can&apos;t be read; write it as NAME=value, and close its quotes.</source>
        <translation>无法读取 {1} 的第 {0} 行；请写成 NAME=value，并闭合引号。</translation>
    </message>
    <message>
        <source>{0} is not set. {1}</source>
        <translation>{0} 未设置。{1}</translation>
    </message>
    <message>
        <source>The variable {0} is not set; set it in {1} or in the environment.</source>
        <translation>变量 {0} 未设置；请在 {1} 或环境中设置。</translation>
    </message>
    <message>
        <source>The variable {0} is not set; set it in the environment.</source>
        <translation>变量 {0} 未设置；请在环境中设置。</translation>
    </message>
    <message>
        <source>{0} holds neither a database URL nor the path of an existing file; check it.</source>
        <translation>{0} 既不是数据库 URL，也不是现有文件的路径；请检查。</translation>
    </message>
    <message>
        <source>{0} has no LangGraph tables; give the database that your checkpointer or Store writes to.</source>
        <translation>{0} 中没有 LangGraph 表；请提供检查点保存器或 Store 写入的数据库。</translation>
    </message>
    <message>
        <source>Schema {0!r} of {1} has no LangGraph tables; try {2}.</source>
        <translation>{1} 的 schema {0!r} 中没有 LangGraph 表；请尝试 {2}。</translation>
    </message>
    <message>
        <source>The search path {0!r} of {1} leads to no LangGraph tables that this role may use; correct it, or choose {2} with --schema.</source>
        <translation>{1} 的搜索路径 {0!r} 中没有此角色可用的 LangGraph 表；请更正它，或用 --schema 选择 {2}。</translation>
    </message>
    <message>
        <source>{0} has LangGraph tables in several schemas; choose {1} with --schema.</source>
        <translation>{0} 的多个 schema 中都有 LangGraph 表；请用 --schema 选择 {1}。</translation>
    </message>
    <message>
        <source>No search path is set, so schema {0!r} is open: no other schema of {1} has its tables.</source>
        <translation>未设置搜索路径，因此打开了 schema {0!r}：{1} 的其他 schema 中都没有这些表。</translation>
    </message>
    <message>
        <source>{0} has no Store table {1!r}; it has {2}.</source>
        <translation>{0} 中没有 Store 表 {1!r}；现有 {2}。</translation>
    </message>
    <message>
        <source>{0} has too many databases to look through; name one in the URL, as in mongodb://HOST/DATABASE.</source>
        <translation>{0} 上的数据库太多，无法逐个查看；请在 URL 中指定一个，如 mongodb://HOST/DATABASE。</translation>
    </message>
    <message>
        <source>{0} has no LangGraph collections; name the database {1} in the URL, or with --schema.</source>
        <translation>{0} 中没有 LangGraph 的集合；请在 URL 中或用 --schema 指定数据库 {1}。</translation>
    </message>
    <message>
        <source>{0} has no LangGraph collections that this account may read; check the address, or run the agent.</source>
        <translation>{0} 中没有此账号可读的 LangGraph 集合；请检查地址，或先运行智能体。</translation>
    </message>
    <message>
        <source>{0} has no collection {1!r} that fits {2}; those that fit: {3}.</source>
        <translation>{0} 中没有适合作为 {2} 的集合 {1!r}；适合的有：{3}。</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>{0} has LangGraph collections in several databases; name {1} in the URL, or with --schema.</source>
        <translation>{0} 的多个数据库中都有 LangGraph 的集合；请在 URL 中或用 --schema 指定 {1}。</translation>
    </message>
    <message>
        <source>{0} has several Store tables; choose one of {1} with --store-table.</source>
        <translation>{0} 中有多个 Store 表；请用 --store-table 从 {1} 中选择一个。</translation>
    </message>
    <message>
        <source>{0} has several checkpointers; add {1}=NAME to the URL&apos;s options, with one of {2}.</source>
        <translation>{0} 中有多个检查点保存器；请在 URL 的选项中加上 {1}=NAME，取 {2} 之一。</translation>
    </message>
    <message>
        <source>No collection of writes was found for {0}, so files and messages may be missing; name it with {1}.</source>
        <translation>未找到 {0} 的写入集合，文件和消息可能不全；请用 {1} 指定。</translation>
    </message>
    <message>
        <source>The sandbox&apos;s self-test saw no {0} {1} event with these library releases, so the run was refused; update Memory Inspector.</source>
        <translation>在这些库的版本下，沙箱自检未看到 {0} {1} 事件，因此拒绝运行；请更新 Memory Inspector。</translation>
    </message>
    <message>
        <source> or </source>
        <translation> 或 </translation>
    </message>
    <message>
        <source>{0} has the mid-2024 thread_ts layout, which is not supported; open a database written by LangGraph 0.2 or later.</source>
        <translation>{0} 使用 2024 年中的 thread_ts 表结构，不受支持；请打开由 LangGraph 0.2 及以上版本写入的数据库。</translation>
    </message>
    <message>
        <source>Can&apos;t list {0} in {1}: {2}.</source>
        <translation>无法列出 {1} 中的 {0}：{2}。</translation>
    </message>
    <message>
        <source>{0} is not a regular file, so it has no contents to show.</source>
        <translation>{0} 不是普通文件，没有可显示的内容。</translation>
    </message>
    <message>
        <source>There is no {0} in {1}.</source>
        <translation>{1} 中没有 {0}。</translation>
    </message>
    <message>
        <source>Can&apos;t read {0} in {1}: {2}.</source>
        <translation>无法读取 {1} 中的 {0}：{2}。</translation>
    </message>
    <message>
        <source>{0!r} can&apos;t be the name of a file.</source>
        <translation>{0!r} 不能用作文件名。</translation>
    </message>
    <message>
        <source>{0} leads outside the workspace, so it is not followed.</source>
        <translation>{0} 指向工作区之外，因此不予跟随。</translation>
    </message>
    <message>
        <source>It can&apos;t be read: {0}.</source>
        <translation>无法读取：{0}。</translation>
    </message>
    <message>
        <source>Several Agent Servers were given; open one of them at a time.</source>
        <translation>指定了多个 Agent Server；一次只能打开一个。</translation>
    </message>
    <message>
        <source>The route {0!r} leads to {1}, which is no folder.</source>
        <translation>路由 {0!r} 指向 {1}，但它不是文件夹。</translation>
    </message>
    <message>
        <source>A program runs by itself; leave out the agent, script, replay, prompt and fork.</source>
        <translation>程序是独立运行的；请不要同时指定智能体、脚本、回放、提示词或分叉。</translation>
    </message>
    <message>
        <source>A program&apos;s path and arguments can&apos;t hold a null character.</source>
        <translation>程序的路径和参数不能含有空字符。</translation>
    </message>
    <message>
        <source>There is no file {0}; check the program&apos;s path.</source>
        <translation>文件 {0} 不存在；请检查程序的路径。</translation>
    </message>
    <message>
        <source>{0} is no Python program; give a .py file.</source>
        <translation>{0} 不是 Python 程序；请提供 .py 文件。</translation>
    </message>
    <message>
        <source>There is no folder {0}; check the path.</source>
        <translation>没有文件夹 {0}；请检查路径。</translation>
    </message>
    <message>
        <source>{0} files in {1} hold a Store, so none is open; add one of them as a source.</source>
        <translation>{1} 中有 {0} 个文件含有 Store，因此均未打开；请将其中一个添加为数据源。</translation>
    </message>
    <message>
        <source>Both {0} and {1} hold a checkpointer; open one of them at a time.</source>
        <translation>{0} 和 {1} 都含有检查点保存器；一次只能打开一个。</translation>
    </message>
    <message>
        <source>Both {0} and {1} hold a Store; open one of them at a time.</source>
        <translation>{0} 和 {1} 都含有 Store；一次只能打开一个。</translation>
    </message>
    <message>
        <source>{0} is open as a workspace, but holds the checkpointer {1}; to see its threads, add that file as a source, or open the folder as a project.</source>
        <translation>{0} 已作为工作区打开，但其中有检查点保存器 {1}；要查看其线程，请将该文件添加为数据源，或将文件夹作为项目打开。</translation>
    </message>
    <message>
        <source>{0} is neither a regular file nor a folder; check the path.</source>
        <translation>{0} 既不是普通文件也不是文件夹；请检查路径。</translation>
    </message>
    <message>
        <source>…@{0} is no file; start a database URL with postgresql://.</source>
        <translation>…@{0} 不是文件；数据库 URL 请以 postgresql:// 开头。</translation>
    </message>
    <message>
        <source>There is no file or folder {0}; check the path.</source>
        <translation>没有文件或文件夹 {0}；请检查路径。</translation>
    </message>
    <message>
        <source>{0} is not a valid PostgreSQL address; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded.</source>
        <translation>{0} 不是有效的 PostgreSQL 地址；请写成 postgresql://USER:PASSWORD@HOST:PORT/DATABASE，特殊字符需使用百分号编码。</translation>
    </message>
    <message>
        <source>{0} has stopped answering; check the server and the network, then try again.</source>
        <translation>{0} 已停止响应；请检查服务器和网络后再试。</translation>
    </message>
    <message>
        <source>{0} refused the password; check the user name and the password.</source>
        <translation>{0} 拒绝了该密码；请检查用户名和密码。</translation>
    </message>
    <message>
        <source>{0} wants a password; put it in the URL, in PGPASSWORD or in ~/.pgpass.</source>
        <translation>{0} 需要密码；请写在 URL、PGPASSWORD 或 ~/.pgpass 中。</translation>
    </message>
    <message>
        <source>{0} says {1}; grant this role USAGE on the schema and SELECT on its tables.</source>
        <translation>{0} 返回：{1}；请授予此角色对 schema 的 USAGE 权限和对其中各表的 SELECT 权限。</translation>
    </message>
    <message>
        <source>{0} says {1}; check the address.</source>
        <translation>{0} 返回：{1}；请检查地址。</translation>
    </message>
    <message>
        <source>Can&apos;t reach {0}: {1}; check that it is running, and its host and port.</source>
        <translation>无法连接 {0}：{1}；请确认它正在运行，并检查主机和端口。</translation>
    </message>
    <message>
        <source>{0} took too long to answer; check the server&apos;s load, then try again.</source>
        <translation>{0} 响应超时；请检查服务器的负载后重试。</translation>
    </message>
    <message>
        <source>{0} is not the primary of its replica set; connect to the primary.</source>
        <translation>{0} 不是其副本集的主节点；请连接主节点。</translation>
    </message>
    <message>
        <source>Can&apos;t make a TLS connection to {0}: {1}; check tls and tlsCAFile in the URL.</source>
        <translation>无法与 {0} 建立 TLS 连接：{1}；请检查 URL 中的 tls 和 tlsCAFile。</translation>
    </message>
    <message>
        <source>{0} closed the connection ({1}); check that it is running, and whether it needs tls=true.</source>
        <translation>{0} 关闭了连接（{1}）；请检查它是否在运行，以及是否需要 tls=true。</translation>
    </message>
    <message>
        <source>{0} doesn&apos;t answer ({1}); check the server, the network and any list of allowed addresses.</source>
        <translation>{0} 没有响应（{1}）；请检查服务器、网络和地址白名单。</translation>
    </message>
    <message>
        <source>Can&apos;t reach {0}: {1}; check replicaSet in the URL, or add directConnection=true.</source>
        <translation>无法连接 {0}：{1}；请检查 URL 中的 replicaSet，或加上 directConnection=true。</translation>
    </message>
    <message>
        <source>Can&apos;t read from {0}: {1}.</source>
        <translation>无法从 {0} 读取：{1}。</translation>
    </message>
    <message>
        <source>If the account is kept in the admin database, add authSource=admin to the URL.</source>
        <translation>如果账号保存在 admin 数据库中，请在 URL 中加上 authSource=admin。</translation>
    </message>
    <message>
        <source>{0} wants a login; put a user name in the URL, as in mongodb://USER@HOST.</source>
        <translation>{0} 要求登录；请在 URL 中写上用户名，如 mongodb://USER@HOST。</translation>
    </message>
    <message>
        <source>{0} doesn&apos;t let this account read that; give it the role read on the database.</source>
        <translation>{0} 不允许此账号读取该内容；请授予它该数据库的 read 角色。</translation>
    </message>
    <message>
        <source>{0} doesn&apos;t let this account write; use one with the role readWrite on the database.</source>
        <translation>{0} 不允许此账号写入；请使用拥有该数据库 readWrite 角色的账号。</translation>
    </message>
    <message>
        <source>{0} says {1}; check its log.</source>
        <translation>{0} 返回 {1}；请查看它的日志。</translation>
    </message>
    <message>
        <source>There is no folder {0}; give the project&apos;s own folder.</source>
        <translation>没有文件夹 {0}；请提供项目所在的文件夹。</translation>
    </message>
    <message>
        <source>where `langgraph dev` usually listens</source>
        <translation>`langgraph dev` 通常监听的地址</translation>
    </message>
    <message>
        <source>Only the nearest {0:,} files were looked at; open a smaller folder.</source>
        <translation>只查看了最近的 {0:,} 个文件；请打开较小的文件夹。</translation>
    </message>
    <message>
        <source>a saved connection to {0}</source>
        <translation>指向 {0} 的已保存连接</translation>
    </message>
    <message>
        <source>a saved connection to {0}, sending the key in {1}</source>
        <translation>指向 {0} 的已保存连接，会发送 {1} 中的密钥</translation>
    </message>
    <message>
        <source>{0:,} checkpointers, as one list of threads</source>
        <translation>{0:,} 个检查点保存器，合并为一个线程列表</translation>
    </message>
    <message>
        <source>has checkpointer tables</source>
        <translation>含有检查点表</translation>
    </message>
    <message>
        <source>has Store tables</source>
        <translation>含有 Store 表</translation>
    </message>
    <message>
        <source>has checkpointer and Store tables</source>
        <translation>含有检查点表和 Store 表</translation>
    </message>
    <message>
        <source>opened in {0}, line {1}</source>
        <translation>在 {0} 第 {1} 行打开</translation>
    </message>
    <message>
        <source>the root of a disk backend in {0}, line {1}</source>
        <translation>{0} 第 {1} 行磁盘后端的根目录</translation>
    </message>
    <message>
        <source>a guess from its name</source>
        <translation>根据名称推测</translation>
    </message>
    <message>
        <source>the folder that threads record as their cwd</source>
        <translation>线程记录为 cwd 的文件夹</translation>
    </message>
    <message>
        <source>the whole project folder</source>
        <translation>整个项目文件夹</translation>
    </message>
    <message>
        <source>Nothing has run on thread {0!r} yet, so it has no state.</source>
        <translation>线程 {0!r} 尚未运行过，因此没有状态。</translation>
    </message>
    <message>
        <source>The API key holds characters that no key has; copy it again.</source>
        <translation>API 密钥含有不应出现的字符；请重新复制。</translation>
    </message>
    <message>
        <source>Can&apos;t reach {0}: {1}; check the address and any proxy variables.</source>
        <translation>无法连接 {0}：{1}；请检查地址和代理变量。</translation>
    </message>
    <message>
        <source>A Bearer token and a login in the address need the same header; leave one of them out.</source>
        <translation>Bearer 令牌与地址中的登录信息使用同一个请求头；请去掉其中一个。</translation>
    </message>
    <message>
        <source>{0} doesn&apos;t answer {1} as an Agent Server does; check the address.</source>
        <translation>{0} 对 {1} 的响应不像 Agent Server；请检查地址。</translation>
    </message>
    <message>
        <source>The Agent Server at {0} didn&apos;t answer in time; check it, and try again.</source>
        <translation>位于 {0} 的 Agent Server 响应超时；请检查后再试。</translation>
    </message>
    <message>
        <source>Can&apos;t reach the Agent Server at {0}: {1}; check that it is running there.</source>
        <translation>无法连接位于 {0} 的 Agent Server：{1}；请确认它正在运行。</translation>
    </message>
    <message>
        <source>The Agent Server at {0} wants an API key ({1}); give one, or a Bearer token, in the Open dialog, or name its variable: --api-key-env.</source>
        <translation>位于 {0} 的 Agent Server 需要 API 密钥（{1}）；请在“打开”对话框中提供密钥或 Bearer 令牌，或用 --api-key-env 指定变量。</translation>
    </message>
    <message>
        <source>The Agent Server at {0} refused the API key (401); check that it is whole, and meant for this server.</source>
        <translation>位于 {0} 的 Agent Server 拒绝了 API 密钥（401）；请确认密钥完整且属于此服务器。</translation>
    </message>
    <message>
        <source>The Agent Server at {0} refused the API key access to {1} (403); use a key that may read it.</source>
        <translation>位于 {0} 的 Agent Server 不允许此 API 密钥访问 {1}（403）；请使用有读取权限的密钥。</translation>
    </message>
    <message>
        <source>The Agent Server at {0} is limiting requests (429), even after retries; try again in a while.</source>
        <translation>位于 {0} 的 Agent Server 正在限流（429），重试后依然如此；请稍后再试。</translation>
    </message>
    <message>
        <source>The Agent Server at {0} is unavailable ({1}), even after retries; try again in a while.</source>
        <translation>位于 {0} 的 Agent Server 不可用（{1}），重试后依然如此；请稍后再试。</translation>
    </message>
    <message>
        <source>The Agent Server at {0} redirects to {1}, which is not followed; open that address instead.</source>
        <translation>位于 {0} 的 Agent Server 重定向到 {1}，未予跟随；请改为打开该地址。</translation>
    </message>
    <message>
        <source>The Agent Server at {0} answered {1} with {2} ({3}); see its log.</source>
        <translation>位于 {0} 的 Agent Server 对 {1} 返回了 {2}（{3}）；请查看其日志。</translation>
    </message>
    <message>
        <source>{0} answers, but not as an Agent Server does; check the address.</source>
        <translation>{0} 有响应，但不像 Agent Server；请检查地址。</translation>
    </message>
    <message>
        <source>Its threads are left out. {0}</source>
        <translation>已略过其线程。{0}</translation>
    </message>
    <message>
        <source>Its Store is left out. {0}</source>
        <translation>已略过其 Store。{0}</translation>
    </message>
    <message>
        <source>The API key goes to {0} unencrypted; use https:// if it offers that.</source>
        <translation>API 密钥将以明文发送到 {0}；如果支持，请使用 https://。</translation>
    </message>
    <message>
        <source>The `files` channel doesn&apos;t map paths to files.</source>
        <translation>`files` 通道不是路径到文件的映射。</translation>
    </message>
    <message>
        <source>The steps inside a tool call or subagent are left out: {0}</source>
        <translation>已略过工具调用或子智能体内部的步骤：{0}</translation>
    </message>
    <message>
        <source>The history is incomplete: the server no longer has checkpoint {0}.</source>
        <translation>历史不完整：服务器上已没有检查点 {0}。</translation>
    </message>
    <message>
        <source>Some threads&apos; checkpoint counts are inferred from their last step, and leave out other branches: an Agent Server doesn&apos;t count them. A thread&apos;s history is always complete.</source>
        <translation>Agent Server 不统计检查点数，因此部分线程的检查点数由最后一步推断，不含其他分支。线程的历史始终是完整的。</translation>
    </message>
    <message>
        <source>{0} refuses to list it (403); name a namespace of yours, with --namespace or in a route.</source>
        <translation>{0} 拒绝列出它（403）；请用 --namespace 或在路由中指定你的命名空间。</translation>
    </message>
    <message>
        <source>{0} refuses to list its whole Store, so only {1} is shown. Name any other namespace in a route.</source>
        <translation>{0} 拒绝列出整个 Store，因此只显示 {1}。其他命名空间请在路由中指定。</translation>
    </message>
    <message>
        <source>{0} refuses access to the namespace {1} (403); use a key that may read it.</source>
        <translation>{0} 拒绝访问命名空间 {1}（403）；请使用有读取权限的密钥。</translation>
    </message>
    <message>
        <source>The Store at {0} kept changing while it was listed; choose a narrower namespace.</source>
        <translation>位于 {0} 的 Store 在列出期间不断变化；请缩小命名空间范围。</translation>
    </message>
    <message>
        <source>Expiry is unavailable, since an Agent Server doesn&apos;t tell it; open the database behind it to see that.</source>
        <translation>Agent Server 不提供过期时间；如需查看，请打开它背后的数据库。</translation>
    </message>
    <message>
        <source>The memories of `langgraph dev` are pickles in {0}, which are never loaded; start `langgraph dev`, and open the address that it prints (usually {1}).</source>
        <translation>`langgraph dev` 的记忆是 {0} 中的 pickle 文件，一律不加载；请启动 `langgraph dev`，并打开它输出的地址（通常是 {1}）。</translation>
    </message>
    <message>
        <source>The row</source>
        <translation>该行</translation>
    </message>
    <message>
        <source>The value of `{0}`</source>
        <translation>`{0}` 的值</translation>
    </message>
    <message>
        <source>A write to `{0}`</source>
        <translation>对 `{0}` 的一次写入</translation>
    </message>
    <message>
        <source>`{0}` is shown as its pending write, which is right unless your graph gives it a reducer.</source>
        <translation>`{0}` 显示为其待定写入；除非你的图为它指定了 reducer，否则这就是正确的值。</translation>
    </message>
    <message>
        <source>Only your graph can combine the writes to `{0}`, so they are shown in order.</source>
        <translation>只有你的图才能合并对 `{0}` 的写入，因此这里按顺序显示。</translation>
    </message>
    <message>
        <source>The `files` channel</source>
        <translation>`files` 通道</translation>
    </message>
    <message>
        <source>it doesn&apos;t map paths to files</source>
        <translation>它不是路径到文件的映射</translation>
    </message>
    <message>
        <source>Its first message can&apos;t be read: {0}.</source>
        <translation>无法读取其首条消息：{0}。</translation>
    </message>
    <message>
        <source>{0} at checkpoint {1} can&apos;t be read: {2}.</source>
        <translation>{0}在检查点 {1} 处无法读取：{2}。</translation>
    </message>
    <message>
        <source>is its own ancestor</source>
        <translation>是它自己的祖先</translation>
    </message>
    <message>
        <source>names a parent, {0}, that has no row</source>
        <translation>的父检查点 {0} 没有对应的行</translation>
    </message>
    <message>
        <source>The history is incomplete: checkpoint {0} {1}, so files may be missing.</source>
        <translation>历史不完整：检查点 {0} {1}，因此可能缺少文件。</translation>
    </message>
    <message>
        <source>The history is incomplete: the writes that `{0}` is rebuilt from are gone, as happens with a shallow saver.</source>
        <translation>历史不完整：用于重建 `{0}` 的写入已丢失，使用浅层（shallow）保存器时会出现这种情况。</translation>
    </message>
    <message>
        <source>The metadata can&apos;t be read: {0}.</source>
        <translation>无法读取元数据：{0}。</translation>
    </message>
    <message>
        <source>it is not a checkpoint</source>
        <translation>它不是检查点</translation>
    </message>
    <message>
        <source>The checkpoints in {0} are encrypted; set LANGGRAPH_AES_KEY to their key.</source>
        <translation>{0} 中的检查点已加密；请将 LANGGRAPH_AES_KEY 设为其密钥。</translation>
    </message>
    <message>
        <source>The AES key doesn&apos;t open the checkpoints in {0}; set LANGGRAPH_AES_KEY to the key that wrote them.</source>
        <translation>该 AES 密钥无法解密 {0} 中的检查点；请将 LANGGRAPH_AES_KEY 设为写入时使用的密钥。</translation>
    </message>
    <message>
        <source>Its value can&apos;t be read: {0}.</source>
        <translation>无法读取其值：{0}。</translation>
    </message>
    <message>
        <source>Can&apos;t read {0}: {1}; put it back, or open another.</source>
        <translation>无法读取 {0}：{1}；请将其放回原处，或打开其他文件。</translation>
    </message>
    <message>
        <source>{0} has an unfinished log and must be read from a copy, which failed: {1}.</source>
        <translation>{0} 有未完成的日志，必须从副本读取，但复制失败：{1}。</translation>
    </message>
    <message>
        <source>{0} is not a SQLite database; give the file that your saver or Store uses.</source>
        <translation>{0} 不是 SQLite 数据库；请提供保存器或 Store 使用的文件。</translation>
    </message>
    <message>
        <source>{0} is locked by another program; try again when it has finished writing.</source>
        <translation>{0} 已被其他程序锁定；请在其写入完成后再试。</translation>
    </message>
    <message>
        <source>{0} is damaged or cut short; open a backup, or try sqlite3&apos;s .recover.</source>
        <translation>{0} 已损坏或被截断；请打开备份，或尝试 sqlite3 的 .recover。</translation>
    </message>
    <message>
        <source>{0} was emptied or replaced ({1}); put it back, or open it again.</source>
        <translation>{0} 已被清空或替换（{1}）；请将其恢复，或重新打开。</translation>
    </message>
    <message>
        <source>Can&apos;t open {0}; check that you may read it.</source>
        <translation>无法打开 {0}；请确认你有读取权限。</translation>
    </message>
    <message>
        <source>Can&apos;t read {0}: {1}; check that it is a LangGraph database, and reopen it.</source>
        <translation>无法读取 {0}：{1}；请确认它是 LangGraph 数据库，然后重新打开。</translation>
    </message>
    <message>
        <source>The threads of one file are left out: {0}</source>
        <translation>已略过一个文件中的线程：{0}</translation>
    </message>
    <message>
        <source>{0} no longer holds a checkpointer; open the folder again.</source>
        <translation>{0} 已不含检查点保存器；请重新打开该文件夹。</translation>
    </message>
    <message>
        <source>This connection is marked as never writable; change that in its settings if you mean to write to it.</source>
        <translation>此连接已标记为禁止写入；如确需写入，请在连接设置中更改。</translation>
    </message>
    <message>
        <source>PostgreSQL ({0}) says {1}; check its tables and its log.</source>
        <translation>PostgreSQL（{0}）返回：{1}；请检查其表和日志。</translation>
    </message>
    <message>
        <source>PostgreSQL ({0}) says {1}; use a role with DELETE on it, and with INSERT and UPDATE to undo and edit.</source>
        <translation>PostgreSQL（{0}）返回：{1}；请使用有 DELETE 权限的角色，撤销和编辑还需要 INSERT 和 UPDATE 权限。</translation>
    </message>
    <message>
        <source>PostgreSQL ({0}) says {1}; connect to the primary server, not to a replica.</source>
        <translation>PostgreSQL（{0}）返回：{1}；请连接主库，而不是只读副本。</translation>
    </message>
    <message>
        <source>PostgreSQL ({0}) says {1}; free some space on the server.</source>
        <translation>PostgreSQL（{0}）返回：{1}；请释放服务器上的空间。</translation>
    </message>
    <message>
        <source>Deleting from {0} would also change the table {1} through its foreign key, which undo can&apos;t put back; make this change with your own SQL.</source>
        <translation>从 {0} 删除会通过外键连带更改表 {1}，且无法撤销；请自行用 SQL 完成此更改。</translation>
    </message>
    <message>
        <source>Can&apos;t write to {0}: {1}; free some space on its disk.</source>
        <translation>无法写入 {0}：{1}；请释放其磁盘上的空间。</translation>
    </message>
    <message>
        <source>Can&apos;t write to {0}; check that it exists, and that you may write it and its folder.</source>
        <translation>无法写入 {0}；请确认它存在，且你对它及其文件夹有写入权限。</translation>
    </message>
    <message>
        <source>Can&apos;t change {0}: {1}; check its tables and triggers.</source>
        <translation>无法更改 {0}：{1}；请检查其表和触发器。</translation>
    </message>
    <message>
        <source>{0} is locked by another program; try again when it has finished.</source>
        <translation>{0} 已被其他程序锁定；请在其结束后再试。</translation>
    </message>
    <message>
        <source>{0} changed {1} rows of {2} where {3} were meant, so that step was rolled back; check the table&apos;s triggers and row security.</source>
        <translation>{0} 更改了 {2} 的 {1} 行，而预期为 {3} 行，该步已回滚；请检查表的触发器和行级安全策略。</translation>
    </message>
    <message>
        <source>Images of over {0} are not shown; save it to open it elsewhere.</source>
        <translation>不显示超过 {0} 的图片；请保存后用其他程序打开。</translation>
    </message>
    <message>
        <source>It is {0:,} × {1:,} pixels, and images of over {2} megapixels are not shown; save it to open it elsewhere.</source>
        <translation>图片为 {0:,} × {1:,} 像素，超过 {2} 百万像素的图片不予显示；请保存后用其他程序打开。</translation>
    </message>
    <message>
        <source>It is damaged, or of a kind that can&apos;t be shown; Source has its bytes.</source>
        <translation>图片已损坏或格式不受支持；其字节见“源码”。</translation>
    </message>
    <message>
        <source>The process that reads the data stopped; try again, and a new one will start.</source>
        <translation>读取数据的进程已停止；请重试，届时会启动新进程。</translation>
    </message>
    <message>
        <source>Line {0} of {1} is not valid JSON; correct it.</source>
        <translation>{1} 的第 {0} 行不是有效的 JSON；请更正。</translation>
    </message>
    <message>
        <source>sandbox run</source>
        <translation>沙箱运行</translation>
    </message>
    <message>
        <source>(The agent has printed {0:,} lines; the rest are left out.)</source>
        <translation>（智能体已输出 {0:,} 行，其余已省略。）</translation>
    </message>
    <message>
        <source>No checkpointer is open; add the SQLite file or database URL that your saver uses.</source>
        <translation>未打开检查点保存器；请添加保存器使用的 SQLite 文件或数据库 URL。</translation>
    </message>
    <message>
        <source>No Store is open; add the SQLite file or database URL that your Store uses.</source>
        <translation>未打开 Store；请添加 Store 使用的 SQLite 文件或数据库 URL。</translation>
    </message>
    <message>
        <source>{0} is not an open workspace; add that folder as a source.</source>
        <translation>{0} 不是已打开的工作区；请将该文件夹添加为数据源。</translation>
    </message>
    <message>
        <source>Using {0} ({1}).</source>
        <translation>使用 {0}（{1}）。</translation>
    </message>
    <message>
        <source>No checkpointer was chosen; add one of these as a source: {0}.</source>
        <translation>未选择检查点保存器；请将以下之一添加为数据源：{0}。</translation>
    </message>
    <message>
        <source>No Store was chosen; add one of these as a source: {0}.</source>
        <translation>未选择 Store；请将以下之一添加为数据源：{0}。</translation>
    </message>
    <message>
        <source>Cancelled.</source>
        <translation>已取消。</translation>
    </message>
    <message>
        <source>The graph takes no messages, so it got the context and not the prompt.</source>
        <translation>这个图不接收消息，因此它得到的是上下文，而不是提示词。</translation>
    </message>
    <message>
        <source>The graph went on after the script&apos;s last call; end the script with the call that finishes it.</source>
        <translation>脚本的最后一个调用之后，图仍在继续；请用能使它结束的调用作为脚本的结尾。</translation>
    </message>
    <message>
        <source>The agent&apos;s backend factory failed outside a run ({0!r}).</source>
        <translation>智能体的后端工厂在运行之外调用时失败（{0!r}）。</translation>
    </message>
    <message>
        <source>{0}, at line {1} of {2}</source>
        <translation>{0}，位于 {2} 第 {1} 行</translation>
    </message>
    <message>
        <source>This agent has no `{0}` tool, so its recorded results were reused.</source>
        <translation>此智能体没有 `{0}` 工具，因此沿用了记录的结果。</translation>
    </message>
    <message>
        <source>SQLite file {0}</source>
        <translation>SQLite 文件 {0}</translation>
    </message>
    <message>
        <source>{0} names no address, so it gets no network; give a URL if it needs one.</source>
        <translation>{0} 没有给出地址，因此无法联网；如有需要，请给出 URL。</translation>
    </message>
    <message>
        <source>The model {0!r} can&apos;t be made ({1}); check it, or give a URL.</source>
        <translation>无法创建模型 {0!r}（{1}）；请检查它，或给出 URL。</translation>
    </message>
    <message>
        <source>The sandbox has no embeddings, so a semantic search came back unranked.</source>
        <translation>沙箱没有嵌入向量，因此语义搜索的结果未经排序。</translation>
    </message>
    <message>
        <source>{0} couldn&apos;t set itself up ({1}); the sandbox&apos;s Store stands in for it.</source>
        <translation>{0} 无法完成初始化（{1}）；由沙箱的 Store 代替它。</translation>
    </message>
    <message>
        <source>{0} has no {1!r}; its graphs are: {2}.</source>
        <translation>{0} 中没有 {1!r}；其中的图有：{2}。</translation>
    </message>
    <message>
        <source>{0} has no {1!r}; name its graph, or a function that returns one.</source>
        <translation>{0} 中没有 {1!r}；请指定它的图，或返回图的函数。</translation>
    </message>
    <message>
        <source>{0} is not a Python file; name the file that defines the agent.</source>
        <translation>{0} 不是 Python 文件；请指定定义智能体的文件。</translation>
    </message>
    <message>
        <source>{0!r} gives a {1}; name a graph, or a function that returns one.</source>
        <translation>{0!r} 得到的是 {1}；请指定一个图，或返回图的函数。</translation>
    </message>
    <message>
        <source>The model&apos;s server reported an error: {0}.</source>
        <translation>模型的服务器报告了错误：{0}。</translation>
    </message>
    <message>
        <source>{0} sent no chat completion; check that the URL ends like /v1.</source>
        <translation>{0} 没有返回聊天补全；请检查 URL 是否以 /v1 之类结尾。</translation>
    </message>
    <message>
        <source>{0} answered {1} ({2}); check the URL, model and key.</source>
        <translation>{0} 返回了 {1}（{2}）；请检查 URL、模型和密钥。</translation>
    </message>
    <message>
        <source>There is no answer from {0}; check that the server is running.</source>
        <translation>{0} 没有响应；请检查服务器是否正在运行。</translation>
    </message>
    <message>
        <source>The namespace {0} needs {1}; set it in the call&apos;s context.</source>
        <translation>命名空间 {0} 需要 {1}；请在调用的上下文中设置。</translation>
    </message>
    <message>
        <source>This agent&apos;s backend couldn&apos;t be found, so its routes can&apos;t be changed.</source>
        <translation>找不到此智能体的后端，因此无法更改它的路由。</translation>
    </message>
    <message>
        <source>There is not enough memory to read that; close other programs, or choose a smaller part.</source>
        <translation>内存不足，无法读取；请关闭其他程序，或选择较小的部分。</translation>
    </message>
    <message>
        <source>{0} was saved in {1} as {2}: the route {3} took it, and doubled its slash.</source>
        <translation>{0} 在 {1} 中被保存为 {2}：路由 {3} 匹配了它，并使它的斜杠重复。</translation>
    </message>
    <message>
        <source>{0} was saved in {1} as {2}: the route {3} took it, and cut its name in two.</source>
        <translation>{0} 在 {1} 中被保存为 {2}：路由 {3} 匹配了它，并截断了它的名称。</translation>
    </message>
    <message>
        <source>The key {0} in {1} repeats its route, so the agent finds it only at {2}.</source>
        <translation>{1} 中的键 {0} 重复了它的路由，因此智能体只能在 {2} 找到它。</translation>
    </message>
    <message>
        <source>The folder {0} in the workspace repeats its route, so the agent finds {1} only at {2}.</source>
        <translation>工作区中的文件夹 {0} 重复了它的路由，因此智能体只能在 {2} 找到 {1}。</translation>
    </message>
    <message>
        <source>The workspace has what looks like its own path, {0}, repeated inside it, with {1}.</source>
        <translation>工作区内部似乎重复出现了它自己的路径 {0}，其中有 {1}。</translation>
    </message>
    <message>
        <source>Its arguments were malformed or cut short, so the tool never ran.</source>
        <translation>其参数格式有误或被截断，因此工具未运行。</translation>
    </message>
    <message>
        <source>Putting a large thread back was about to lock {0} for longer than an agent waits, so that step was rolled back; stop the agent or choose a quiet moment, and add --yes.</source>
        <translation>恢复大型线程时，锁定 {0} 的时间即将超过智能体的等待时间，因此该步骤已回滚；请停止智能体或选择空闲时段，并加上 --yes。</translation>
    </message>
    <message>
        <source>1 thread</source>
        <translation>1 个线程</translation>
    </message>
    <message>
        <source>{0:,} threads</source>
        <translation>{0:,} 个线程</translation>
    </message>
    <message>
        <source>1 Store item</source>
        <translation>1 个 Store 条目</translation>
    </message>
    <message>
        <source>{0:,} Store items</source>
        <translation>{0:,} 个 Store 条目</translation>
    </message>
    <message>
        <source>1 workspace file</source>
        <translation>1 个工作区文件</translation>
    </message>
    <message>
        <source>{0:,} workspace files</source>
        <translation>{0:,} 个工作区文件</translation>
    </message>
    <message>
        <source>{0}: {1}.</source>
        <translation>{0}：{1}。</translation>
    </message>
    <message>
        <source>; </source>
        <translation>；</translation>
    </message>
    <message>
        <source>{0}.</source>
        <translation>{0}。</translation>
    </message>
    <message>
        <source>Sharing between users, in threads that wrote to the Store for an unknown user ({0:,}).</source>
        <translation>为未知用户写入 Store 的线程（{0:,} 个）中，用户之间的共用情况。</translation>
    </message>
    <message>
        <source>Never checked: whether a memory is true, or credentials in conversations.</source>
        <translation>从不检查：记忆是否属实，以及对话中的凭据。</translation>
    </message>
    <message>
        <source>Read {0}.</source>
        <translation>已读取 {0}。</translation>
    </message>
    <message>
        <source>, </source>
        <translation>、</translation>
    </message>
    <message>
        <source>No checkpointer is open</source>
        <translation>未打开检查点保存器</translation>
    </message>
    <message>
        <source>No Store is open</source>
        <translation>未打开 Store</translation>
    </message>
    <message>
        <source>No workspace is open</source>
        <translation>未打开工作区</translation>
    </message>
    <message>
        <source>Neither a Store nor a workspace is open</source>
        <translation>Store 和工作区均未打开</translation>
    </message>
    <message>
        <source>This Store doesn&apos;t tell when items expire</source>
        <translation>此 Store 不提供条目的过期时间</translation>
    </message>
    <message>
        <source>This Store doesn&apos;t show its embeddings</source>
        <translation>此 Store 不提供它的嵌入向量</translation>
    </message>
    <message>
        <source>This Store&apos;s vectors can&apos;t be searched here</source>
        <translation>无法在这里搜索此 Store 的向量</translation>
    </message>
    <message>
        <source>No route was given</source>
        <translation>未指定路由</translation>
    </message>
    <message>
        <source>No route to the Store or the disk was given, or shown by a write</source>
        <translation>未指定通往 Store 或磁盘的路由，也没有写入显示出这样的路由</translation>
    </message>
    <message>
        <source>No thread or route names a user</source>
        <translation>没有线程或路由指明用户</translation>
    </message>
    <message>
        <source>Reading items</source>
        <translation>正在读取条目</translation>
    </message>
    <message>
        <source>Reading the workspace</source>
        <translation>正在读取工作区</translation>
    </message>
    <message>
        <source>(not text)</source>
        <translation>（不是文本）</translation>
    </message>
    <message>
        <source>Working out the users</source>
        <translation>正在推断用户</translation>
    </message>
    <message>
        <source>Looking for the authors of records</source>
        <translation>正在查找记录的作者</translation>
    </message>
    <message>
        <source>Placing writes</source>
        <translation>正在定位写入</translation>
    </message>
    <message>
        <source>Name one entry: a thread and a path, a namespace and a key, or a workspace&apos;s path.</source>
        <translation>请指定一项：线程加路径、命名空间加键，或工作区中的路径。</translation>
    </message>
    <message>
        <source>No open workspace has {0}; for a thread&apos;s file or a Store item, name its thread or namespace.</source>
        <translation>已打开的工作区中都没有 {0}；如果它是线程文件或 Store 条目，请指定其线程或命名空间。</translation>
    </message>
    <message>
        <source>Several workspaces have {0}; open one of them at a time.</source>
        <translation>多个工作区中都有 {0}；请每次只打开其中一个。</translation>
    </message>
    <message>
        <source>{0} can&apos;t be read. {1}</source>
        <translation>无法读取 {0}。{1}</translation>
    </message>
    <message>
        <source>Blame shows texts of up to {0}.</source>
        <translation>追溯仅支持不超过 {0} 的文本。</translation>
    </message>
    <message>
        <source>{0} is not text; `writes` lists who wrote it.</source>
        <translation>{0} 不是文本；`writes` 可以列出是谁写入的。</translation>
    </message>
    <message>
        <source>No checkpointer is open, so no line can be traced to a call.</source>
        <translation>未打开检查点保存器，因此无法把任何一行追溯到调用。</translation>
    </message>
    <message>
        <source>Writes that may have landed here, but can&apos;t be placed: {0}.</source>
        <translation>可能落在这里但无法定位的写入：{0}。</translation>
    </message>
    <message>
        <source>Users are found in a checkpointer or a Store; add its SQLite file or database URL.</source>
        <translation>用户是从检查点保存器或 Store 中找出的；请添加其 SQLite 文件或数据库 URL。</translation>
    </message>
    <message>
        <source>{0:,} things could not be searched, such as {1}</source>
        <translation>有 {0:,} 项无法搜索，例如 {1}</translation>
    </message>
    <message>
        <source>Looking for copies</source>
        <translation>正在查找副本</translation>
    </message>
    <message>
        <source>Counting namespaces</source>
        <translation>正在统计命名空间</translation>
    </message>
    <message>
        <source>Give a TTL above zero, like 30d, or none to clear it.</source>
        <translation>请给出大于零的 TTL，如 30d，或用 none 清除。</translation>
    </message>
    <message>
        <source>Changing TTLs</source>
        <translation>正在更改 TTL</translation>
    </message>
    <message>
        <source>A filter can have up to {0:,} characters.</source>
        <translation>筛选条件最多 {0:,} 个字符。</translation>
    </message>
    <message>
        <source>{0} needs a value after it, like confidence&lt;0.3.</source>
        <translation>{0} 后面需要一个值，如 confidence&lt;0.3。</translation>
    </message>
    <message>
        <source>Close the quotation mark in {0}, and leave a space after it.</source>
        <translation>请补全 {0} 中的引号，并在其后留一个空格。</translation>
    </message>
    <message>
        <source>The user pattern {0!r} must have {1} once, and * only as a whole label; type it like orgs.*.users.{1}.</source>
        <translation>用户模式 {0!r} 必须恰好含有一个 {1}，且 * 只能作为完整的一段；请写成 orgs.*.users.{1} 这样。</translation>
    </message>
    <message>
        <source>The sandbox stopped a connection to {0}. To let it through, allow that host (--allow-host {0}).</source>
        <translation>沙箱拦截了到 {0} 的连接。如需放行，请允许该主机（--allow-host {0}）。</translation>
    </message>
    <message>
        <source>{0!r} is no host; write HOST or HOST:PORT, such as api.openai.com, and allow each one by itself.</source>
        <translation>{0!r} 不是主机；请写成 HOST 或 HOST:PORT，如 api.openai.com，并逐个允许。</translation>
    </message>
    <message>
        <source>Set {0} in the run&apos;s context (--context {1}=VALUE).</source>
        <translation>请在运行的上下文中设置 {0}（--context {1}=VALUE）。</translation>
    </message>
    <message>
        <source>Give the run a user and an assistant id (Run as, or --user and --assistant-id).</source>
        <translation>请为这次运行指定用户和助手 ID（“运行身份”，或 --user 和 --assistant-id）。</translation>
    </message>
    <message>
        <source>The sandbox&apos;s environment is clean, so allow {0} (the Agent tab, or --env {1}[=VALUE]).</source>
        <translation>沙箱的环境变量是空的，请允许 {0}（“智能体”标签页，或 --env {1}[=VALUE]）。</translation>
    </message>
    <message>
        <source>It asked for {0}, which its .env file sets; let it read that file (--allow-env-files).</source>
        <translation>它需要 {0}，该变量由它的 .env 文件设置；请允许它读取该文件（--allow-env-files）。</translation>
    </message>
    <message>
        <source>The sandbox hides the program {0}; allow it (--allow-helper {1}).</source>
        <translation>沙箱隐藏了程序 {0}；请允许它（--allow-helper {1}）。</translation>
    </message>
    <message>
        <source>Install {0}, or choose the project&apos;s own interpreter (--python).</source>
        <translation>请安装 {0}，或选择项目自己的解释器（--python）。</translation>
    </message>
    <message>
        <source>It may use {0} MB; raise that limit if it needs more (--memory).</source>
        <translation>它最多可用 {0} MB；如果不够，请提高上限（--memory）。</translation>
    </message>
    <message>
        <source>Raise the time limit if it needs longer (--timeout).</source>
        <translation>如果需要更长时间，请提高时间上限（--timeout）。</translation>
    </message>
    <message>
        <source>The sandbox has no network; allow {0} (--allow-host {1}).</source>
        <translation>沙箱没有网络；请允许 {0}（--allow-host {1}）。</translation>
    </message>
    <message>
        <source>If it is a program that runs its agent itself, record it (--program {1}).</source>
        <translation>如果它是自行运行智能体的程序，请录制它（--program {1}）。</translation>
    </message>
    <message>
        <source>The scripted model made up its {0}; to choose it, script a call of that name.</source>
        <translation>{0} 是脚本化模型编造的；如需指定，请在脚本中加入同名的调用。</translation>
    </message>
    <message>
        <source>The factory {0} needs a value for {1}.</source>
        <translation>工厂函数 {0} 需要 {1} 的值。</translation>
    </message>
    <message>
        <source>The value of {0} doesn&apos;t fit ({1}).</source>
        <translation>{0} 的值不合适（{1}）。</translation>
    </message>
    <message>
        <source>The agent&apos;s {0} needs a value for {1}.</source>
        <translation>智能体的 {0} 需要 {1} 的值。</translation>
    </message>
    <message>
        <source>The graph&apos;s input needs a value for {0}.</source>
        <translation>图的输入需要 {0} 的值。</translation>
    </message>
    <message>
        <source>The graph takes no messages; its input has the fields {0}.</source>
        <translation>这个图不接收消息；其输入的字段有 {0}。</translation>
    </message>
    <message>
        <source>The sandbox&apos;s hooks don&apos;t fit these library releases, so the run was refused ({0}).</source>
        <translation>沙箱的钩子与这些库的版本不匹配，因此拒绝运行（{0}）。</translation>
    </message>
    <message>
        <source>The agent failed to load ({0}).</source>
        <translation>智能体加载失败（{0}）。</translation>
    </message>
    <message>
        <source>The agent failed ({0}).</source>
        <translation>智能体运行失败（{0}）。</translation>
    </message>
    <message>
        <source>The program failed ({0}).</source>
        <translation>程序运行失败（{0}）。</translation>
    </message>
    <message>
        <source>{0} is too large to copy while the program runs; name it as a source, or under Other folders, and record again.</source>
        <translation>{0} 太大，无法在程序运行期间复制；请把它指定为数据源，或加入“其他文件夹”，然后重新录制。</translation>
    </message>
    <message>
        <source>{0} is allowed, but can&apos;t be reached ({1}).</source>
        <translation>{0} 已被允许，但无法连接（{1}）。</translation>
    </message>
    <message>
        <source>There is no program {0} on your PATH; give its whole path.</source>
        <translation>你的 PATH 中没有程序 {0}；请给出完整路径。</translation>
    </message>
    <message>
        <source>A helper in {0} would show the run all your files; move it to a folder of its own.</source>
        <translation>位于 {0} 的辅助程序会让这次运行看到你的所有文件；请把它移到单独的文件夹。</translation>
    </message>
    <message>
        <source>The program&apos;s copy of PostgreSQL ({0}) starts empty: {1}</source>
        <translation>程序所用的 PostgreSQL 副本（{0}）从空库开始：{1}</translation>
    </message>
    <message>
        <source>The program reads PostgreSQL ({0}), and its writes go only to the recording.</source>
        <translation>程序读取 PostgreSQL（{0}），其写入只进入录制结果。</translation>
    </message>
    <message>
        <source>The recording may lack a write or a step ({0}).</source>
        <translation>录制结果可能缺少某次写入或某一步（{0}）。</translation>
    </message>
    <message>
        <source>Two checkpointers have a thread {0}; the recording calls the later one {1}.</source>
        <translation>两个检查点保存器中都有线程 {0}；录制结果把后一个称为 {1}。</translation>
    </message>
    <message>
        <source>Two Stores have the item {0}; the recording keeps the later one.</source>
        <translation>两个 Store 中都有条目 {0}；录制结果保留后一个。</translation>
    </message>
    <message>
        <source>Recording of {0}</source>
        <translation>{0} 的录制结果</translation>
    </message>
    <message>
        <source>The program didn&apos;t end in {0:g} s; raise the time limit if it needs longer.</source>
        <translation>程序未在 {0:g} 秒内结束；如果需要更长时间，请提高时间上限。</translation>
    </message>
    <message>
        <source>The program ended with status {0}; its last output may say why.</source>
        <translation>程序以状态 {0} 结束；最后的输出可能说明了原因。</translation>
    </message>
    <message>
        <source>Line {0} of {1} is left out: {2}.</source>
        <translation>已略过 {1} 的第 {0} 行：{2}。</translation>
    </message>
    <message>
        <source>Line {0} of {1} is shown, but {2}.</source>
        <translation>已显示 {1} 的第 {0} 行，但{2}。</translation>
    </message>
    <message>
        <source>{0} holds no exported item or file; give a .jsonl file that `export` wrote.</source>
        <translation>{0} 中没有导出的条目或文件；请提供由 `export` 写出的 .jsonl 文件。</translation>
    </message>
    <message>
        <source>{0:,} more lines of {1} have faults.</source>
        <translation>{1} 中还有 {0:,} 行存在问题。</translation>
    </message>
    <message>
        <source>{0} is over {1}, too large to open; export one namespace at a time.</source>
        <translation>{0} 超过 {1}，太大而无法打开；请每次导出一个命名空间。</translation>
    </message>
    <message>
        <source>it is neither a Store item nor a thread&apos;s file</source>
        <translation>它既不是 Store 条目，也不是线程文件</translation>
    </message>
    <message>
        <source>it has version {0}, and this release reads {1}</source>
        <translation>它的版本是 {0}，而当前版本读取的是 {1}</translation>
    </message>
    <message>
        <source>its content doesn&apos;t match its `sha256`</source>
        <translation>它的内容与 `sha256` 不符</translation>
    </message>
    <message>
        <source>it replaces an earlier line that differs</source>
        <translation>它取代了前面内容不同的一行</translation>
    </message>
    <message>
        <source>its `{0}` is missing or can&apos;t be read</source>
        <translation>它的 `{0}` 缺失或无法读取</translation>
    </message>
    <message>
        <source>A MongoDB URL starts with mongodb:// or mongodb+srv://; correct it.</source>
        <translation>MongoDB 的 URL 以 mongodb:// 或 mongodb+srv:// 开头；请更正。</translation>
    </message>
    <message>
        <source>That is not a valid MongoDB URL; write mongodb://USER:PASSWORD@HOST:PORT/DATABASE, with special characters percent-encoded.</source>
        <translation>这不是有效的 MongoDB URL；请写成 mongodb://USER:PASSWORD@HOST:PORT/DATABASE，特殊字符需用百分号编码。</translation>
    </message>
    <message>
        <source>MongoDB ({0}) wants a password; put it in the URL.</source>
        <translation>MongoDB（{0}）需要密码；请把它写入 URL。</translation>
    </message>
    <message>
        <source>The option {0} of the MongoDB URL is not known, so it is ignored.</source>
        <translation>无法识别 MongoDB URL 的选项 {0}，已忽略。</translation>
    </message>
    <message>
        <source>The file in the option {0} can&apos;t be read; check its path.</source>
        <translation>无法读取选项 {0} 中的文件；请检查其路径。</translation>
    </message>
    <message>
        <source>The option {0} of the MongoDB URL is wrong; correct it.</source>
        <translation>MongoDB URL 的选项 {0} 有误；请更正。</translation>
    </message>
    <message>
        <source>Checking MongoDB&apos;s documents</source>
        <translation>正在检查 MongoDB 的文档</translation>
    </message>
    <message>
        <source>{0} has a unique index on namespace and key.</source>
        <translation>{0} 在 namespace 和 key 上有唯一索引。</translation>
    </message>
    <message>
        <source>Every item in {0} is deleted {1:,.0f} seconds after it was last written or read.</source>
        <translation>{0} 中的每个条目都会在最后一次写入或读取的 {1:,.0f} 秒后被删除。</translation>
    </message>
    <message>
        <source>Each document in {1} is deleted {0:,.0f} seconds after it was saved, even in a thread still in use.</source>
        <translation>{1} 中的每个文档都会在保存 {0:,.0f} 秒后被删除，即使线程仍在使用。</translation>
    </message>
    <message>
        <source>{0} has no index on {1}.</source>
        <translation>{0} 在 {1} 上没有索引。</translation>
    </message>
    <message>
        <source>Documents in {0} whose {1} is not text: {2:,}.</source>
        <translation>{0} 中 {1} 不是文本的文档：{2:,} 个。</translation>
    </message>
    <message>
        <source>A checkpoint takes {0:.1f} of the 16 MiB that a document may have.</source>
        <translation>单个文档最多 16 MiB，而某个检查点已占用 {0:.1f} MiB。</translation>
    </message>
    <message>
        <source>The agent reads parallel writes to {0} back in another order than the run applied them.</source>
        <translation>智能体读回对 {0} 的并行写入时，顺序与运行时不同。</translation>
    </message>
    <message>
        <source>Steps expire from under their thread</source>
        <translation>线程的步骤会陆续过期</translation>
    </message>
    <message>
        <source>checkpoints that expire one by one</source>
        <translation>逐个过期的检查点</translation>
    </message>
    <message>
        <source>MongoDBSaver&apos;s ttl deletes each step by its own age. A deep agent&apos;s conversation and files are rebuilt from its earlier steps, so a thread that outlives the TTL loses them, with no error.</source>
        <translation>MongoDBSaver 的 ttl 按每一步自身的存放时间删除它。深度智能体的对话和文件是由之前的步骤重建的，因此线程的寿命一旦超过 TTL，就会丢失这些内容，而且不报错。</translation>
    </message>
    <message>
        <source>Remove the saver&apos;s ttl, drop the created_at index of both collections, and delete idle threads whole.</source>
        <translation>请去掉保存器的 ttl，删除两个集合上的 created_at 索引，改为整个删除闲置的线程。</translation>
    </message>
    <message>
        <source>The agent reads back other than it ran</source>
        <translation>智能体读回的内容与运行时不同</translation>
    </message>
    <message>
        <source>parallel writes that the saver gives back out of order</source>
        <translation>保存器读回时顺序错乱的并行写入</translation>
    </message>
    <message>
        <source>MongoDBSaver doesn&apos;t sort a step&apos;s writes as the run did, so the next turn can start from another value than this one ended with. What is shown here is what the run had.</source>
        <translation>MongoDBSaver 不按运行时的顺序排列一步中的写入，因此下一轮开始时的值可能与这一轮结束时不同。这里显示的是运行时的值。</translation>
    </message>
    <message>
        <source>Don&apos;t let calls that run side by side write the same file or field. Have the agent write it again.</source>
        <translation>不要让并行的调用写入同一个文件或字段。请让智能体重新写入一次。</translation>
    </message>
    <message>
        <source>A thread is near MongoDB&apos;s size limit</source>
        <translation>某个线程接近 MongoDB 的大小上限</translation>
    </message>
    <message>
        <source>checkpoints near the size limit</source>
        <translation>接近大小上限的检查点</translation>
    </message>
    <message>
        <source>Each checkpoint is one document. Once one passes the limit it can&apos;t be saved, and the run fails.</source>
        <translation>每个检查点是一个文档。一旦超过上限就无法保存，运行也会失败。</translation>
    </message>
    <message>
        <source>Keep large files in the Store or on disk, and carry on in a new thread.</source>
        <translation>请把大文件放在 Store 或磁盘上，并在新线程中继续。</translation>
    </message>
    <message>
        <source>A collection lacks its index</source>
        <translation>某个集合缺少索引</translation>
    </message>
    <message>
        <source>collections without their index</source>
        <translation>缺少索引的集合</translation>
    </message>
    <message>
        <source>Without it each read goes through the whole collection, and nothing prevents duplicates.</source>
        <translation>没有索引，每次读取都要遍历整个集合，也无法防止重复。</translation>
    </message>
    <message>
        <source>Start the agent with an account that may create indexes: the saver and the Store make their own.</source>
        <translation>请用有权创建索引的账号启动智能体：保存器和 Store 会自行创建。</translation>
    </message>
    <message>
        <source>Namespaces that share a label can&apos;t share a key</source>
        <translation>含有相同一段的命名空间不能使用同一个键</translation>
    </message>
    <message>
        <source>the Store&apos;s old unique index</source>
        <translation>Store 旧的唯一索引</translation>
    </message>
    <message>
        <source>MongoDB indexes each label alone, so once users.alice has a key, a put of that key in users.bob fails as a duplicate.</source>
        <translation>MongoDB 对每一段单独建索引，因此 users.alice 一旦有了某个键，在 users.bob 中写入该键就会因重复而失败。</translation>
    </message>
    <message>
        <source>Upgrade langgraph-store-mongodb, which replaces the index when the agent starts.</source>
        <translation>请升级 langgraph-store-mongodb，它会在智能体启动时替换该索引。</translation>
    </message>
    <message>
        <source>Some documents are not shown</source>
        <translation>部分文档未显示</translation>
    </message>
    <message>
        <source>documents whose id is not text</source>
        <translation>ID 不是文本的文档</translation>
    </message>
    <message>
        <source>The libraries look threads and items up by text, so neither the agent nor these lists find them.</source>
        <translation>这些库按文本查找线程和条目，因此智能体和这些列表都找不到它们。</translation>
    </message>
    <message>
        <source>Convert the field to a string, or delete those documents, in mongosh.</source>
        <translation>请在 mongosh 中把该字段转换为字符串，或删除这些文档。</translation>
    </message>
    <message>
        <source>The Store forgets within a day</source>
        <translation>Store 不到一天就会遗忘</translation>
    </message>
    <message>
        <source>a TTL that may have been meant in minutes</source>
        <translation>本意可能是分钟的 TTL</translation>
    </message>
    <message>
        <source>MongoDBStore reads default_ttl as seconds, where other Stores read minutes. It holds for the whole collection, and the ttl of a put is ignored.</source>
        <translation>MongoDBStore 把 default_ttl 当作秒，而其他 Store 当作分钟。它对整个集合生效，put 的 ttl 会被忽略。</translation>
    </message>
    <message>
        <source>If that is not what you meant, correct default_ttl and drop the index on updated_at, which the Store never changes once it exists. Otherwise dismiss this.</source>
        <translation>如果这不是你的本意，请更正 default_ttl，并删除 updated_at 上的索引，因为该索引一旦存在，Store 就不会再修改它。否则可忽略此项。</translation>
    </message>
    <message>
        <source>This change was made in the collections {0}; name those in the URL to undo it.</source>
        <translation>这次更改是在集合 {0} 中进行的；请在 URL 中指定这些集合再撤销。</translation>
    </message>
    <message>
        <source>An item in MongoDB has no TTL of its own: one index expires the whole collection, so change default_ttl and that index instead.</source>
        <translation>MongoDB 中的条目没有自己的 TTL：整个集合由一个索引控制过期，请改为修改 default_ttl 和该索引。</translation>
    </message>
    <message>
        <source>This Store refuses a label with {0} in it; choose another.</source>
        <translation>这个 Store 不接受含有 {0} 的命名空间段；请换一个。</translation>
    </message>
    <message>
        <source>MongoDB can&apos;t hold a value of over 16 MiB, or nested over 100 levels deep; make it smaller.</source>
        <translation>MongoDB 无法保存超过 16 MiB 或嵌套超过 100 层的值；请缩小它。</translation>
    </message>
    <message>
        <source>MongoDB can&apos;t hold a whole number of over 64 bits; put it in quotes.</source>
        <translation>MongoDB 无法保存超过 64 位的整数；请给它加上引号。</translation>
    </message>
    <message>
        <source>MongoDB can&apos;t hold a field whose name has a NUL character; rename it.</source>
        <translation>MongoDB 无法保存名称中含 NUL 字符的字段；请重命名。</translation>
    </message>
    <message>
        <source>MongoDB keeps times to the millisecond.</source>
        <translation>MongoDB 的时间只精确到毫秒。</translation>
    </message>
    <message>
        <source>{0} can only be read; open the database that it came from to change that.</source>
        <translation>{0} 只能读取；如需更改，请打开它所来自的数据库。</translation>
    </message>
    <message>
        <source>The Store&apos;s search skips an item: it looks at only so many vectors, or its index is approximate.</source>
        <translation>Store 的搜索漏掉了一个条目：它只查看有限数量的向量，或其索引是近似的。</translation>
    </message>
    <message>
        <source>{0} was deleted meanwhile; try again.</source>
        <translation>{0} 在此期间已被删除；请重试。</translation>
    </message>
    <message>
        <source>Searching by meaning works on SQLite and PostgreSQL Stores, and {0} is neither.</source>
        <translation>语义搜索只适用于 SQLite 和 PostgreSQL 的 Store，而 {0} 两者都不是。</translation>
    </message>
    <message>
        <source>{0} holds no checkpoints and no Store items; check the database number and the key prefixes.</source>
        <translation>{0} 中没有检查点，也没有 Store 条目；请检查数据库编号和键前缀。</translation>
    </message>
    <message>
        <source>The Redis URL&apos;s host or port is wrong; write it like redis://host:6379/0.</source>
        <translation>Redis URL 的主机或端口有误；请写成 redis://host:6379/0 这样。</translation>
    </message>
    <message>
        <source>A Redis database is named by its number; write it like redis://host:6379/0.</source>
        <translation>Redis 数据库用编号表示；请写成 redis://host:6379/0 这样。</translation>
    </message>
    <message>
        <source>socket_timeout is a number of seconds, such as 30.</source>
        <translation>socket_timeout 是秒数，如 30。</translation>
    </message>
    <message>
        <source>Redis Sentinel isn&apos;t followed; give the address of the master or of a replica.</source>
        <translation>不支持通过 Redis Sentinel 连接；请提供主节点或副本的地址。</translation>
    </message>
    <message>
        <source>This address</source>
        <translation>此地址</translation>
    </message>
    <message>
        <source>{0}:// addresses can&apos;t be opened; use redis:// or rediss://.</source>
        <translation>无法打开 {0}:// 地址；请使用 redis:// 或 rediss://。</translation>
    </message>
    <message>
        <source>The Redis URL has an unknown option, {0}; the options are {1}.</source>
        <translation>Redis URL 中有无法识别的选项 {0}；可用的选项有 {1}。</translation>
    </message>
    <message>
        <source>{0} is a Redis Cluster, which isn&apos;t read: one node holds only a part of each thread. Copy its keys to a single server, or open an Agent Server that uses it.</source>
        <translation>{0} 是 Redis 集群，不予读取：单个节点只保存每个线程的一部分。请把键复制到单台服务器，或打开使用该集群的 Agent Server。</translation>
    </message>
    <message>
        <source>{0} has no JSON module, without which LangGraph&apos;s saver and Store keep nothing; check that this is the agent&apos;s server.</source>
        <translation>{0} 没有 JSON 模块，而 LangGraph 的保存器和 Store 离开它什么也存不了；请确认这是智能体所用的服务器。</translation>
    </message>
    <message>
        <source>This account has no permission to run {0} on {1} ({2}); use one that has, or extend its ACL.</source>
        <translation>此账号无权在 {1} 上执行 {0}（{2}）；请换用有权限的账号，或扩展它的 ACL。</translation>
    </message>
    <message>
        <source>{1} is a read-only replica; open its master to change anything.</source>
        <translation>{1} 是只读副本；如需更改，请打开它的主节点。</translation>
    </message>
    <message>
        <source>{1} doesn&apos;t know the command {0}; Redis 7 or later is needed, with that command enabled.</source>
        <translation>{1} 不支持命令 {0}；需要 Redis 7 或更高版本，并启用该命令。</translation>
    </message>
    <message>
        <source>{1} refused {0} ({2}).</source>
        <translation>{1} 拒绝了 {0}（{2}）。</translation>
    </message>
    <message>
        <source>ssl_cert_reqs is none, optional or required.</source>
        <translation>ssl_cert_reqs 只能是 none、optional 或 required。</translation>
    </message>
    <message>
        <source>There is no file {0}; check {1} in the address.</source>
        <translation>文件 {0} 不存在；请检查地址中的 {1}。</translation>
    </message>
    <message>
        <source>{0} has no password; take it out of the address.</source>
        <translation>{0} 未设密码；请从地址中去掉密码。</translation>
    </message>
    <message>
        <source>{0} refused the user name or the password.</source>
        <translation>{0} 不接受该用户名或密码。</translation>
    </message>
    <message>
        <source>{0} wants a password.</source>
        <translation>{0} 需要密码。</translation>
    </message>
    <message>
        <source>{0} is still loading its data; try again in a moment.</source>
        <translation>{0} 仍在加载数据；请稍后重试。</translation>
    </message>
    <message>
        <source>{0} didn&apos;t answer within {2:g} s; check the address and whether it wants rediss://, or add ?socket_timeout=60 to wait longer.</source>
        <translation>{0} 未在 {2:g} 秒内响应；请检查地址以及是否需要 rediss://，或加上 ?socket_timeout=60 以等待更久。</translation>
    </message>
    <message>
        <source>{0} refused the connection ({1}); check the database number and the account.</source>
        <translation>{0} 拒绝了连接（{1}）；请检查数据库编号和账号。</translation>
    </message>
    <message>
        <source>{0} doesn&apos;t answer as Redis does; check the port.</source>
        <translation>{0} 的响应不像 Redis；请检查端口。</translation>
    </message>
    <message>
        <source>The certificate of {0} isn&apos;t trusted ({1}); add ?ssl_ca_certs=FILE with its authority&apos;s.</source>
        <translation>{0} 的证书不受信任（{1}）；请加上 ?ssl_ca_certs=FILE，指向其签发机构的证书。</translation>
    </message>
    <message>
        <source>{0} can&apos;t be reached ({1}); check that it is running, and whether it wants redis:// or rediss://.</source>
        <translation>无法连接 {0}（{1}）；请检查它是否在运行，以及应使用 redis:// 还是 rediss://。</translation>
    </message>
    <message>
        <source>Checking the keys of threads</source>
        <translation>正在检查线程的键</translation>
    </message>
    <message>
        <source>{0} is stored {1} times, as {2}, and the agent may read any of them.</source>
        <translation>{0} 被存了 {1} 次，分别是 {2}，智能体可能读到其中任何一个。</translation>
    </message>
    <message>
        <source>The agent finds no checkpoint here, and would start afresh: {0} should hold {1}.</source>
        <translation>智能体在这里找不到检查点，会从头开始：{0} 的值应为 {1}。</translation>
    </message>
    <message>
        <source>The agent no longer sees what was written at {0}, because has_writes is false there.</source>
        <translation>智能体再也看不到在 {0} 写入的内容，因为那里的 has_writes 是 false。</translation>
    </message>
    <message>
        <source>The agent reads back other contents of {0} than its run ended with, which are shown here.</source>
        <translation>智能体读回的 {0} 与运行结束时的内容不同，这里显示的是后者。</translation>
    </message>
    <message>
        <source>The agent&apos;s state is rebuilt from keys that have expired or been removed: {0}.</source>
        <translation>重建智能体的状态所需的键已过期或被移除：{0}。</translation>
    </message>
    <message>
        <source>From {0} UTC, this thread&apos;s earlier steps expire while its last one stays, and it loses what they wrote.</source>
        <translation>自 {0} UTC 起，该线程较早的步骤会过期，而最后一步仍在，较早步骤写入的内容会随之丢失。</translation>
    </message>
    <message>
        <source>RedisSaver gives each key a TTL of its own, and a deep agent&apos;s messages and files are rebuilt from the writes of earlier steps. When those go, the agent carries on without them, and reports nothing.</source>
        <translation>RedisSaver 给每个键单独设置 TTL，而深度智能体的消息和文件是由之前各步的写入重建的。那些写入消失后，智能体会在缺少它们的情况下继续运行，且不报错。</translation>
    </message>
    <message>
        <source>The saver hides a step&apos;s writes</source>
        <translation>保存器隐藏了某一步的写入</translation>
    </message>
    <message>
        <source>writes that RedisSaver no longer reads</source>
        <translation>RedisSaver 不再读取的写入</translation>
    </message>
    <message>
        <source>RedisSaver reads a checkpoint&apos;s writes only if its has_writes is true, and saving the checkpoint sets that to false, even when the writes arrived first. They are still stored, and are shown here, but the agent has lost those messages and files.</source>
        <translation>只有检查点的 has_writes 为 true 时，RedisSaver 才读取它的写入；而保存检查点会把它设为 false，即使写入先到也是如此。这些写入仍然存着，这里也会显示，但智能体已经丢失了这些消息和文件。</translation>
    </message>
    <message>
        <source>Run JSON.SET KEY $.has_writes true for each key named. To prevent it, pass durability=&quot;sync&quot; to invoke or stream.</source>
        <translation>请对列出的每个键执行 JSON.SET KEY $.has_writes true。如需预防，请向 invoke 或 stream 传入 durability=&quot;sync&quot;。</translation>
    </message>
    <message>
        <source>The saver reads parallel writes in another order</source>
        <translation>保存器按另一种顺序读取并行写入</translation>
    </message>
    <message>
        <source>files that RedisSaver rebuilds differently from the run</source>
        <translation>RedisSaver 重建后与运行时不同的文件</translation>
    </message>
    <message>
        <source>Calls that ran side by side wrote the same file. The run applied them in the order of the calls, but RedisSaver gives them back by task id, so in later turns another of them wins.</source>
        <translation>并行的调用写入了同一个文件。运行时按调用的顺序应用，而 RedisSaver 按任务 ID 读回，因此之后的轮次中生效的是另一个。</translation>
    </message>
    <message>
        <source>Have the agent write the file once more, and let only one call in a step write to a file.</source>
        <translation>请让智能体再写一次该文件，并且每一步只让一个调用写入同一个文件。</translation>
    </message>
    <message>
        <source>Part of a thread has expired</source>
        <translation>线程的一部分已过期</translation>
    </message>
    <message>
        <source>threads whose earlier keys have expired</source>
        <translation>较早的键已过期的线程</translation>
    </message>
    <message>
        <source>Only a backup has those keys; otherwise delete the thread. To prevent it, take ttl off the saver, set maxmemory-policy to noeviction, and delete old threads whole, in Clean up.</source>
        <translation>只有备份中还有这些键；否则请删除该线程。如需预防，请去掉保存器的 ttl，把 maxmemory-policy 设为 noeviction，并在“清理”中整个删除旧线程。</translation>
    </message>
    <message>
        <source>A thread will expire in parts</source>
        <translation>某个线程将分批过期</translation>
    </message>
    <message>
        <source>threads whose earlier keys expire long before their last</source>
        <translation>较早的键远早于最后的键过期的线程</translation>
    </message>
    <message>
        <source>Run PERSIST on each of the thread&apos;s keys, take ttl off the saver, and delete old threads whole, in Clean up.</source>
        <translation>请对该线程的每个键执行 PERSIST，去掉保存器的 ttl，并在“清理”中整个删除旧线程。</translation>
    </message>
    <message>
        <source>The saver can&apos;t find a thread&apos;s last checkpoint</source>
        <translation>保存器找不到线程的最后一个检查点</translation>
    </message>
    <message>
        <source>threads whose pointer to their last checkpoint is gone</source>
        <translation>指向最后一个检查点的键已丢失的线程</translation>
    </message>
    <message>
        <source>RedisSaver finds a thread&apos;s last checkpoint through one key. That has expired, been evicted, or names a checkpoint that is gone, so to the agent the thread is empty.</source>
        <translation>RedisSaver 通过一个键找到线程的最后一个检查点。该键已过期、被逐出，或指向已不存在的检查点，因此在智能体看来线程是空的。</translation>
    </message>
    <message>
        <source>Run SET with the two keys named, in that order, or delete the thread.</source>
        <translation>请按顺序用列出的两个键执行 SET，或删除该线程。</translation>
    </message>
    <message>
        <source>An item is stored more than once</source>
        <translation>某个条目被存了不止一次</translation>
    </message>
    <message>
        <source>items that two puts stored side by side</source>
        <translation>被两次 put 同时存下的条目</translation>
    </message>
    <message>
        <source>RedisStore puts an item by deleting its old key and adding a new one, so two puts at once leave two keys. The newest is shown here.</source>
        <translation>RedisStore 写入条目时先删除旧键再添加新键，因此两次同时进行的 put 会留下两个键。这里显示的是最新的一个。</translation>
    </message>
    <message>
        <source>Edit the item or put it again, which replaces all of its keys, or run DEL on all but the last.</source>
        <translation>请编辑该条目或再 put 一次，这会替换它所有的键；或对除最后一个之外的键执行 DEL。</translation>
    </message>
    <message>
        <source>{0} has several key prefixes, so none of them is open; add one of these to the address: {1}</source>
        <translation>{0} 中有多个键前缀，因此一个也没有打开；请在地址中加上其中之一：{1}</translation>
    </message>
    <message>
        <source>Redis&apos;s snapshots, append-only file and backups keep what is deleted until they are next rewritten.</source>
        <translation>Redis 的快照、追加文件和备份在下次重写之前仍会保留被删除的内容。</translation>
    </message>
    <message>
        <source>An agent keeps writing to these threads, so none of them was put back; try again.</source>
        <translation>有智能体一直在写入这些线程，因此一个也没有恢复；请重试。</translation>
    </message>
    <message>
        <source>Clearing undo files</source>
        <translation>正在清理撤销文件</translation>
    </message>
    <message>
        <source>The undo file&apos;s rows don&apos;t fit {0}.</source>
        <translation>撤销文件中的行与 {0} 不匹配。</translation>
    </message>
    <message>
        <source>Several packages claim {0}:// addresses; uninstall all but one of {1}.</source>
        <translation>多个包都声明支持 {0}:// 地址；请在 {1} 中只保留一个。</translation>
    </message>
    <message>
        <source>The adapter for {0}:// failed ({1}); update or uninstall the package {2}.</source>
        <translation>{0}:// 的适配器出错（{1}）；请更新或卸载包 {2}。</translation>
    </message>
    <message>
        <source>Checkpoint {0} of thread {1} can&apos;t be read.</source>
        <translation>无法读取线程 {1} 的检查点 {0}。</translation>
    </message>
    <message>
        <source>Looking at the vectors</source>
        <translation>正在查看向量</translation>
    </message>
    <message>
        <source>No user was given; `users` lists their ids.</source>
        <translation>未指定用户；`users` 会列出他们的 ID。</translation>
    </message>
    <message>
        <source>The embedder gives {0} numbers, and the vectors in {1} have {2}; use the model that made them.</source>
        <translation>嵌入器给出 {0} 维向量，而 {1} 中的向量是 {2} 维；请使用生成这些向量的模型。</translation>
    </message>
    <message>
        <source>{0} has no vector to compare with; embed it first.</source>
        <translation>{0} 没有可供比较的向量；请先为它生成向量。</translation>
    </message>
    <message>
        <source>Comparing vectors</source>
        <translation>正在比较向量</translation>
    </message>
    <message>
        <source>{0} was left out: it has over {1:,} items to compare. Narrow it with a filter.</source>
        <translation>已略过 {0}：其中要比较的条目超过 {1:,} 个。请用筛选缩小范围。</translation>
    </message>
    <message>
        <source>Only the first {0:,} items are listed.</source>
        <translation>只列出前 {0:,} 个条目。</translation>
    </message>
    <message>
        <source>Left out, since their vectors may be of an old text: {0:,}.</source>
        <translation>因向量可能对应旧文本而略过：{0:,}。</translation>
    </message>
    <message>
        <source>This Store ignores the config&apos;s `{0}` and embeds the whole value; it reads `{1}`.</source>
        <translation>此 Store 会忽略配置中的 `{0}` 并嵌入整个值；它读取的是 `{1}`。</translation>
    </message>
    <message>
        <source>Reading {0}</source>
        <translation>正在读取 {0}</translation>
    </message>
    <message>
        <source>No single route to the Store is known. Type the namespace and the key where the agent will look.</source>
        <translation>没有唯一已知的通往 Store 的路由。请输入智能体会去查找的命名空间和键。</translation>
    </message>
    <message>
        <source>By its route, this is where the thread&apos;s user would find {0}.</source>
        <translation>按照路由，该线程的用户会在这里找到 {0}。</translation>
    </message>
    <message>
        <source>{0} can&apos;t be copied. {1}</source>
        <translation>无法复制 {0}。{1}</translation>
    </message>
    <message>
        <source>The Store has these contents there already, so nothing would change.</source>
        <translation>Store 的该位置已有相同内容，不会有任何更改。</translation>
    </message>
    <message>
        <source>There is nothing to compare with; give another namespace, another Store, or both.</source>
        <translation>没有可比较的对象；请指定另一个命名空间、另一个 Store，或两者都指定。</translation>
    </message>
    <message>
        <source>There are no items in {0}.</source>
        <translation>{0} 中没有条目。</translation>
    </message>
    <message>
        <source>Comparing</source>
        <translation>正在比较</translation>
    </message>
    <message>
        <source>The thread has changed since; choose the part again.</source>
        <translation>该线程此后已有变化；请重新选择这一部分。</translation>
    </message>
    <message>
        <source>No thread or namespace is known to be {0}&apos;s. Ids match exactly, and by case.</source>
        <translation>没有已知属于 {0} 的线程或命名空间。ID 须完全一致，并区分大小写。</translation>
    </message>
    <message>
        <source>{0} · from entry {1:,}</source>
        <translation>{0} · 从第 {1:,} 项起</translation>
    </message>
    <message>
        <source>{0} · secrets masked</source>
        <translation>{0} · 敏感信息已遮盖</translation>
    </message>
    <message>
        <source>The question is empty; without one, store.search lists the newest items unranked.</source>
        <translation>问题为空；没有问题时，store.search 只会列出最新的条目，不做排序。</translation>
    </message>
    <message>
        <source>The likeness must be above 0 and at most 1, such as 0.95.</source>
        <translation>相似度必须大于 0 且不超过 1，例如 0.95。</translation>
    </message>
    <message>
        <source>The limit must be from 1 to {0:,}.</source>
        <translation>数量上限必须在 1 到 {0:,} 之间。</translation>
    </message>
    <message>
        <source>Another run has begun since; choose the request again.</source>
        <translation>此后已开始了另一次运行；请重新选择请求。</translation>
    </message>
    <message>
        <source>It can be decoded, but has an unexpected shape; the Fields tab shows it.</source>
        <translation>它可以解码，但结构出乎意料；可在“字段”标签页查看。</translation>
    </message>
    <message>
        <source>The target can&apos;t hold a character of its key.</source>
        <translation>目标无法保存其键中的某个字符。</translation>
    </message>
    <message>
        <source>A namespace needs at least one label, and none may be empty.</source>
        <translation>命名空间至少需要一个标签，且标签不能为空。</translation>
    </message>
    <message>
        <source>The target can&apos;t hold a character of its namespace, such as a dot within a label.</source>
        <translation>目标无法保存其命名空间中的某个字符，例如标签内的点号。</translation>
    </message>
    <message>
        <source>Items that lose their TTL and will never expire, since the target has none: {0:,}.</source>
        <translation>因目标没有 TTL 而失去 TTL、永不过期的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Items whose expiry changes, since the target expires all {1} after their update: {0:,}.</source>
        <translation>因目标一律在更新 {1} 后过期而改变过期时间的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Items that keep their expiry, but not their TTL&apos;s length, which the target lacks: {0:,}.</source>
        <translation>保留过期时间、但因目标不支持而失去 TTL 时长的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Items that a read won&apos;t renew, since the source lacks their TTL&apos;s length: {0:,}.</source>
        <translation>因来源缺少 TTL 时长而不会在读取时续期的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Items whose TTL&apos;s length is rounded up to whole minutes; their expiry stays: {0:,}.</source>
        <translation>TTL 时长向上取整到分钟（过期时间不变）的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Items that have expired, so that the target&apos;s next sweep deletes them: {0:,}.</source>
        <translation>已过期、会被目标的下一次清扫删除的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Items that get the present time, since the source lacks one of theirs: {0:,}.</source>
        <translation>因来源缺少某个时间而使用当前时间的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Items with a date or an object in their value, which arrives as plain JSON: {0:,}.</source>
        <translation>值中含有日期或对象、将变为普通 JSON 的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Items that lose their vectors, since the target is not set up with an index: {0:,}.</source>
        <translation>因目标未配置索引而失去向量的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Items that lose vectors, since the target&apos;s have {2} numbers and theirs don&apos;t: {0:,}.</source>
        <translation>因向量维数不是目标的 {2} 维而失去向量的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Items that keep only one of their vectors, since the target holds no more: {0:,}.</source>
        <translation>因目标存不下更多而只保留一个向量的条目：{0:,}。</translation>
    </message>
    <message>
        <source>Replaced items that have vectors now, and will have none: {0:,}.</source>
        <translation>现在有向量、被替换后将没有向量的条目：{0:,}。</translation>
    </message>
    <message>
        <source>The source has no vectors, as an export has none, so search by meaning won&apos;t find the new items until they are embedded.</source>
        <translation>来源没有向量（导出文件就没有），因此在生成向量之前，语义搜索找不到这些新条目。</translation>
    </message>
    <message>
        <source>Items without a vector in the source, which search by meaning won&apos;t find: {0:,}.</source>
        <translation>在来源中没有向量、语义搜索找不到的条目：{0:,}。</translation>
    </message>
    <message>
        <source>No Store records its embedding model. The vectors are of use only if both have the same.</source>
        <translation>Store 不记录其嵌入模型。只有两边模型相同，这些向量才有用。</translation>
    </message>
    <message>
        <source>The source tells no TTLs, so the copies will never expire.</source>
        <translation>来源不提供 TTL，因此副本永不过期。</translation>
    </message>
    <message>
        <source>It has expired, and the target can&apos;t hold an expired item.</source>
        <translation>它已过期，而目标无法保存已过期的条目。</translation>
    </message>
    <message>
        <source>It was updated longer ago than the target&apos;s TTL, so it would be deleted at once.</source>
        <translation>它距上次更新已超过目标的 TTL，因此会被立即删除。</translation>
    </message>
    <message>
        <source>Its value is not UTF-8 text.</source>
        <translation>它的值不是 UTF-8 文本。</translation>
    </message>
    <message>
        <source>Finding what would be copied</source>
        <translation>正在查找要复制的内容</translation>
    </message>
    <message>
        <source>The items are there already; give another namespace, or another Store.</source>
        <translation>这些条目本来就在那里；请指定另一个命名空间或另一个 Store。</translation>
    </message>
    <message>
        <source>The Store refuses langgraph as the first label; choose another.</source>
        <translation>Store 不允许用 langgraph 作为第一个标签；请换一个。</translation>
    </message>
    <message>
        <source>Some items would land within {0} itself; go by way of another namespace.</source>
        <translation>有些条目会落在 {0} 自身之内；请经由另一个命名空间中转。</translation>
    </message>
    <message>
        <source>Moving</source>
        <translation>正在移动</translation>
    </message>
    <message>
        <source>Copying</source>
        <translation>正在复制</translation>
    </message>
    <message>
        <source>The source and the target seem to be one Store, so the items were left where they are.</source>
        <translation>来源和目标似乎是同一个 Store，因此条目留在了原处。</translation>
    </message>
    <message>
        <source>Done before that: {0:,}. Run it again for the rest.</source>
        <translation>此前已完成：{0:,}。再次运行即可处理其余部分。</translation>
    </message>
    <message>
        <source>Change {0} takes back whatever was done.</source>
        <translation>撤销更改 {0} 可恢复已完成的部分。</translation>
    </message>
    <message>
        <source>The originals are back, but their copies remain. {0}</source>
        <translation>原条目已恢复，但其副本仍在。{0}</translation>
    </message>
    <message>
        <source>Undoing a move needs both of its Stores, and the other can&apos;t be opened. {0} `undo --with` names it.</source>
        <translation>撤销移动需要两边的 Store，而另一个无法打开。{0} 可用 `undo --with` 指定它。</translation>
    </message>
    <message>
        <source>{0!r} is not a time; give an age like 36h or 7d, or a date like 2026-03-01 or 2026-03-01 09:00.</source>
        <translation>{0!r} 不是时间；请输入 36h、7d 这样的时长，或 2026-03-01、2026-03-01 09:00 这样的日期。</translation>
    </message>
    <message>
        <source>a run may be under way</source>
        <translation>可能有运行正在进行</translation>
    </message>
    <message>
        <source>part of its history is already missing</source>
        <translation>它的部分历史已经缺失</translation>
    </message>
    <message>
        <source>some of its rows can&apos;t be read</source>
        <translation>它的部分行无法读取</translation>
    </message>
    <message>
        <source>its state would not read back the same</source>
        <translation>精简后读到的状态会不一样</translation>
    </message>
    <message>
        <source>it is over 1 GB, the most that is compacted</source>
        <translation>它超过了可精简的上限 1 GB</translation>
    </message>
    <message>
        <source>only your graph can combine the writes to one of its fields, so they all stay</source>
        <translation>它的某个字段的写入只有你的图才能合并，因此全部保留</translation>
    </message>
    <message>
        <source>it has changed since the preview</source>
        <translation>它在预览之后已有变化</translation>
    </message>
    <message>
        <source>it has been deleted since the preview</source>
        <translation>它在预览之后已被删除</translation>
    </message>
    <message>
        <source>The dropped steps can no longer be replayed, compared, blamed or forked from, and that includes the steps of finished subagents. Each thread keeps its present state, and its agent goes on as before.</source>
        <translation>被丢弃的步骤将无法再回放、比较、追溯或从中分叉，已结束的子智能体的步骤也是如此。每个线程都保留当前状态，其智能体可照常继续。</translation>
    </message>
    <message>
        <source>{0:,} tokens, as the provider counted them. The parts are estimated.</source>
        <translation>{0:,} 个 token，由模型提供方统计。各部分为估算值。</translation>
    </message>
    <message>
        <source>About {0:,} tokens, estimated from the provider&apos;s count of the last call.</source>
        <translation>约 {0:,} 个 token，根据提供方对上一次调用的统计估算。</translation>
    </message>
    <message>
        <source>About {0:,} tokens, estimated: no usage was recorded.</source>
        <translation>约 {0:,} 个 token，为估算值：没有用量记录。</translation>
    </message>
    <message>
        <source>The agent asked for memory files, and found none. The doctor may tell why.</source>
        <translation>智能体请求了记忆文件，但一个也没找到。“诊断”也许能说明原因。</translation>
    </message>
    <message>
        <source>The agent asked for skills, and found none. The doctor may tell why.</source>
        <translation>智能体请求了技能，但一个也没找到。“诊断”也许能说明原因。</translation>
    </message>
    <message>
        <source>A folder of skills couldn&apos;t be listed; the state&apos;s skills_load_errors says why.</source>
        <translation>有一个技能文件夹无法列出；原因见状态中的 skills_load_errors。</translation>
    </message>
    <message>
        <source>This graph&apos;s own code decides what its model is sent; these are the state&apos;s messages.</source>
        <translation>发给模型的内容由这个图自己的代码决定；这里显示的是状态中的消息。</translation>
    </message>
    <message>
        <source>Long arguments of old write_file and edit_file calls may have been shortened; that leaves no trace.</source>
        <translation>较早的 write_file 和 edit_file 调用中的长参数可能已被缩短；这不会留下痕迹。</translation>
    </message>
    <message>
        <source>No database records the system prompt, the tools&apos; schemas, or what your own middleware changes. A sandbox run shows the exact request.</source>
        <translation>数据库不记录系统提示词、工具的 schema，也不记录你的中间件所做的改动。沙箱运行可以显示确切的请求。</translation>
    </message>
    <message>
        <source>It is theirs, but its source can&apos;t be changed here</source>
        <translation>它属于该用户，但其数据源不能在这里更改</translation>
    </message>
    <message>
        <source>They share this thread with {0}</source>
        <translation>该用户与 {0} 共用此线程</translation>
    </message>
    <message>
        <source>Their id is in its namespace or its name</source>
        <translation>其命名空间或名称中含有该用户的 ID</translation>
    </message>
    <message>
        <source>Their id is in its metadata</source>
        <translation>其元数据中含有该用户的 ID</translation>
    </message>
    <message>
        <source>It loaded a memory with the same text as theirs</source>
        <translation>它加载过与该用户的记忆文本相同的记忆</translation>
    </message>
    <message>
        <source>One of their threads wrote to it</source>
        <translation>该用户的某个线程写入过它</translation>
    </message>
    <message>
        <source>One of their threads may have written to it</source>
        <translation>该用户的某个线程可能写入过它</translation>
    </message>
    <message>
        <source>It mentions their id</source>
        <translation>它提到了该用户的 ID</translation>
    </message>
    <message>
        <source>{0}; it belongs to {1}</source>
        <translation>{0}；它属于 {1}</translation>
    </message>
    <message>
        <source>No stored vector has a known text, so it can&apos;t be checked that this is the Store&apos;s model.</source>
        <translation>已存向量都没有已知的文本，因此无法核实这就是该 Store 的模型。</translation>
    </message>
    <message>
        <source>This seems to be another model than the Store&apos;s: of {0} stored vectors, it gave {1} again.</source>
        <translation>这似乎不是该 Store 的模型：在 {0} 个已存向量中，它只重现了 {1} 个。</translation>
    </message>
    <message>
        <source>Of {0} stored vectors the embedder gave only {1} again; the rest are of other texts or models.</source>
        <translation>在 {0} 个已存向量中，嵌入器只重现了 {1} 个；其余的来自别的文本或模型。</translation>
    </message>
    <message>
        <source>below the limit</source>
        <translation>排在数量上限之外</translation>
    </message>
    <message>
        <source>skipped by the Store&apos;s search</source>
        <translation>被 Store 的搜索漏掉</translation>
    </message>
    <message>
        <source>no vector</source>
        <translation>没有向量</translation>
    </message>
    <message>
        <source>left out by the filter</source>
        <translation>被筛选排除</translation>
    </message>
    <message>
        <source>another namespace</source>
        <translation>在其他命名空间</translation>
    </message>
    <message>
        <source>vector may be old</source>
        <translation>向量可能已过时</translation>
    </message>
    <message>
        <source>changed since</source>
        <translation>此后有变化</translation>
    </message>
    <message>
        <source>to check</source>
        <translation>待核对</translation>
    </message>
    <message>
        <source>The embedder failed to load ({0}).</source>
        <translation>嵌入器加载失败（{0}）。</translation>
    </message>
    <message>
        <source>The embedder failed ({0}).</source>
        <translation>嵌入器出错（{0}）。</translation>
    </message>
    <message>
        <source>{0} has no {1!r}; name its Embeddings, its function from texts to vectors, or its index config.</source>
        <translation>{0} 中没有 {1!r}；请指定其中的 Embeddings、把文本变为向量的函数或索引配置。</translation>
    </message>
    <message>
        <source>{0!r} is a {1} with no embedder; name an Embeddings, a function or an index config.</source>
        <translation>{0!r} 是一个不含嵌入器的 {1}；请指定 Embeddings、函数或索引配置。</translation>
    </message>
    <message>
        <source>The embedder must take a list of texts, and return a list of numbers for each.</source>
        <translation>嵌入器必须接受一个文本列表，并为每段文本返回一个数字列表。</translation>
    </message>
    <message>
        <source>This system doesn&apos;t enforce the run&apos;s memory limit of {0} MB.</source>
        <translation>此系统不会强制执行本次运行 {0} MB 的内存上限。</translation>
    </message>
    <message>
        <source>{0} holds no Store. The inspector makes no tables; run your Store&apos;s setup() there first.</source>
        <translation>{0} 中没有 Store。本程序不会建表；请先在那里运行你的 Store 的 setup()。</translation>
    </message>
    <message>
        <source>New rows will reuse it. To make the file smaller, stop the agent and run the statement below, which locks the file while it runs and needs as much free disk again.</source>
        <translation>新的行会重用这些空间。要缩小文件，请先停止智能体，再执行下面的语句；执行期间文件会被锁定，并需要同样大小的空闲磁盘空间。</translation>
    </message>
    <message>
        <source>This is an estimate. New rows will reuse it once autovacuum has run. To give it back to the disk, run the statement below at a quiet time, since it locks these tables; pg_repack does the same without.</source>
        <translation>这是估算值。autovacuum 运行后，新的行会重用这些空间。要把它还给磁盘，请在空闲时段执行下面的语句，因为它会锁定这些表；pg_repack 可以不加锁完成同样的事。</translation>
    </message>
    <message>
        <source>The Store in {0} keeps no vectors; give it an index, and call its setup(), to search by meaning.</source>
        <translation>{0} 中的 Store 不保存向量；要进行语义搜索，请为它配置索引并调用 setup()。</translation>
    </message>
    <message>
        <source>The vectors in {0} are of the type {1}, and only pgvector&apos;s vector and halfvec can be searched.</source>
        <translation>{0} 中的向量类型为 {1}，而只有 pgvector 的 vector 和 halfvec 可以搜索。</translation>
    </message>
    <message>
        <source>SqliteStore looks at only twice as many vectors as the limit, so it skips an item; raise the limit.</source>
        <translation>SqliteStore 只查看数量上限两倍的向量，因此漏掉了一个条目；请提高上限。</translation>
    </message>
    <message>
        <source>With l2, SqliteStore returns the farthest items first, as shown here; use cosine.</source>
        <translation>使用 l2 时，SqliteStore 会先返回最远的条目，正如这里所示；请改用 cosine。</translation>
    </message>
    <message>
        <source>With inner_product, SqliteStore scores by minus the L1 distance, as shown here.</source>
        <translation>使用 inner_product 时，SqliteStore 以负的 L1 距离计分，正如这里所示。</translation>
    </message>
    <message>
        <source>{0} holds vectors of {1} and of {2} numbers, so store.search fails there; keep to one model.</source>
        <translation>{0} 中同时有 {1} 维和 {2} 维的向量，store.search 在那里会失败；请只用一个模型。</translation>
    </message>
    <message>
        <source>{0} did not take every row of {1}, so that step was rolled back; check the table&apos;s triggers.</source>
        <translation>{0} 没有接受 {1} 的所有行，因此该步骤已回滚；请检查该表的触发器。</translation>
    </message>
    <message>
        <source>This kind of Store can&apos;t be copied into; copy into another.</source>
        <translation>无法复制到这种 Store 中；请复制到别的 Store。</translation>
    </message>
</context>
<context>
    <name>ActivityBar</name>
    <message>
        <source>What your agents saved to the Store or the disk in the last 24 hours</source>
        <translation>你的智能体在过去 24 小时内保存到 Store 或磁盘的内容</translation>
    </message>
    <message>
        <source>Learned in the last day</source>
        <translation>最近一天学到的</translation>
    </message>
    <message>
        <source>Filter the activity</source>
        <translation>筛选活动</translation>
    </message>
    <message>
        <source>Filter by text or path</source>
        <translation>按文本或路径筛选</translation>
    </message>
    <message>
        <source>Namespace pattern</source>
        <translation>命名空间模式</translation>
    </message>
    <message>
        <source>All namespaces; * is any label</source>
        <translation>所有命名空间；* 代表任意一段</translation>
    </message>
    <message>
        <source>User</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>All users</source>
        <translation>所有用户</translation>
    </message>
    <message>
        <source>Place</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>All places</source>
        <translation>所有位置</translation>
    </message>
    <message>
        <source>Tool</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>All tools</source>
        <translation>所有工具</translation>
    </message>
    <message>
        <source>In the last hour</source>
        <translation>最近一小时</translation>
    </message>
    <message>
        <source>In the last day</source>
        <translation>最近一天</translation>
    </message>
    <message>
        <source>In the last 7 days</source>
        <translation>最近 7 天</translation>
    </message>
    <message>
        <source>In the last 30 days</source>
        <translation>最近 30 天</translation>
    </message>
    <message>
        <source>Between…</source>
        <translation>指定时间段…</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Any time</source>
        <translation>不限时间</translation>
    </message>
    <message>
        <source>From</source>
        <translation>从</translation>
    </message>
    <message>
        <source>To</source>
        <translation>到</translation>
    </message>
    <message>
        <source>now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>Clear the filter</source>
        <translation>清除筛选</translation>
    </message>
    <message>
        <source>Activity</source>
        <translation>活动</translation>
    </message>
    <message>
        <source>Only what was learned</source>
        <translation>只看学到的内容</translation>
    </message>
</context>
<context>
    <name>ActivityDetails</name>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Select a row to see what it changed</source>
        <translation>选择一行，查看它改了什么</translation>
    </message>
    <message>
        <source>No message began this turn.</source>
        <translation>这一轮不是由消息发起的。</translation>
    </message>
    <message>
        <source>AFTER THE MESSAGE</source>
        <translation>起因消息</translation>
    </message>
    <message>
        <source>NO WRITE EXPLAINS IT</source>
        <translation>没有写入能解释它</translation>
    </message>
    <message>
        <source>Open the conversation</source>
        <translation>打开对话</translation>
    </message>
    <message>
        <source>Open its history</source>
        <translation>打开其历史</translation>
    </message>
    <message>
        <source>A call or node may have written it, but the data doesn&apos;t decide which.</source>
        <translation>可能是某次调用或某个节点写入的，但数据无法确定是哪一个。</translation>
    </message>
    <message>
        <source>It was changed with this inspector. Clean up can undo that.</source>
        <translation>它是用本程序更改的。可在“清理”中撤销。</translation>
    </message>
    <message>
        <source>It is newer than the last full reading of the threads. Refresh, or turn on Follow.</source>
        <translation>它比上一次完整读取线程的时间更新。请刷新，或开启“跟踪”。</translation>
    </message>
    <message>
        <source>No open thread is known to have left it so. A script, a background job or a deleted thread may have.</source>
        <translation>已打开的线程中，没有已知把它写成这样的。可能是脚本、后台任务或已删除的线程所为。</translation>
    </message>
</context>
<context>
    <name>ActivityList</name>
    <message>
        <source>In thread “{0}”</source>
        <translation>在线程“{0}”中</translation>
    </message>
    <message>
        <source>{0}: expected {1}, but got {2}</source>
        <translation>{0}：预期 {1}，实际为 {2}</translation>
    </message>
    <message>
        <source>{0}, as expected</source>
        <translation>{0}，符合预期</translation>
    </message>
    <message>
        <source>as expected</source>
        <translation>符合预期</translation>
    </message>
</context>
<context>
    <name>ActivityLog</name>
    <message>
        <source>Time not known</source>
        <translation>时间未知</translation>
    </message>
    <message>
        <source>Today</source>
        <translation>今天</translation>
    </message>
    <message>
        <source>Yesterday</source>
        <translation>昨天</translation>
    </message>
</context>
<context>
    <name>ActivityPanel</name>
    <message>
        <source>Activity is found in a checkpointer or a Store. Add its SQLite file or database URL.</source>
        <translation>活动记录来自检查点保存器或 Store。请添加其 SQLite 文件或数据库 URL。</translation>
    </message>
    <message>
        <source>Add a source…</source>
        <translation>添加数据源…</translation>
    </message>
    <message>
        <source>No database is open</source>
        <translation>未打开数据库</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Stopped before every thread was read.</source>
        <translation>在读完所有线程之前已停止。</translation>
    </message>
    <message>
        <source>Read again</source>
        <translation>重新读取</translation>
    </message>
    <message>
        <source>Can&apos;t use that filter</source>
        <translation>无法使用该筛选条件</translation>
    </message>
    <message>
        <source>{0} change</source>
        <translation>{0} 处更改</translation>
    </message>
    <message>
        <source>{0} changes</source>
        <translation>{0} 处更改</translation>
    </message>
    <message>
        <source>The newest {0}</source>
        <translation>最新的 {0} 条</translation>
    </message>
    <message>
        <source>For older changes, narrow the filter or the time.</source>
        <translation>要查看更早的更改，请缩小筛选或时间范围。</translation>
    </message>
    <message>
        <source>Not fully read ({0}): {1}</source>
        <translation>未完整读取（{0}）：{1}</translation>
    </message>
    <message>
        <source>With Follow on, writes show here as your agents make them.</source>
        <translation>开启“跟踪”后，智能体的写入会实时显示在这里。</translation>
    </message>
    <message>
        <source>Nothing has been written yet</source>
        <translation>还没有任何写入</translation>
    </message>
    <message>
        <source>Nothing was learned in that time</source>
        <translation>这段时间没有学到任何内容</translation>
    </message>
    <message>
        <source>Nothing matches</source>
        <translation>没有匹配项</translation>
    </message>
    <message>
        <source>Show all activity</source>
        <translation>显示所有活动</translation>
    </message>
    <message>
        <source>Only {0}</source>
        <translation>只看 {0}</translation>
    </message>
    <message>
        <source>Open the conversation</source>
        <translation>打开对话</translation>
    </message>
    <message>
        <source>Only its namespace</source>
        <translation>只看其命名空间</translation>
    </message>
</context>
<context>
    <name>ActivityTab</name>
    <message>
        <source>{0} loaded, on {1}.</source>
        <translation>{0} 已加载，运行于 {1}。</translation>
    </message>
    <message>
        <source>Compare…</source>
        <translation>对比…</translation>
    </message>
    <message>
        <source>Reading the thread&apos;s writes…</source>
        <translation>正在读取线程的写入…</translation>
    </message>
    <message>
        <source>No calls or writes</source>
        <translation>没有调用或写入</translation>
    </message>
    <message>
        <source>The program&apos;s output is under Log.</source>
        <translation>程序的输出在“日志”中。</translation>
    </message>
    <message>
        <source>It loads its libraries in a new process, which takes a few seconds.</source>
        <translation>它正在新进程中加载所需的库，需要几秒钟。</translation>
    </message>
    <message>
        <source>Starting the agent…</source>
        <translation>正在启动智能体…</translation>
    </message>
    <message>
        <source>The agent reads your real data, and writes only to scratch copies.</source>
        <translation>智能体读取你的真实数据，但只写入临时副本。</translation>
    </message>
    <message>
        <source>Nothing has run yet</source>
        <translation>尚未运行</translation>
    </message>
    <message>
        <source>Show in the viewer</source>
        <translation>在查看器中显示</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
</context>
<context>
    <name>AgentForm</name>
    <message>
        <source>Agent</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>Your agent</source>
        <translation>你的智能体</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>Python: found by itself</source>
        <translation>Python：自动查找</translation>
    </message>
    <message>
        <source>Other variables</source>
        <translation>其他变量</translation>
    </message>
    <message>
        <source>Let it read .env files</source>
        <translation>允许读取 .env 文件</translation>
    </message>
    <message>
        <source>Seconds for a turn</source>
        <translation>每轮时限（秒）</translation>
    </message>
    <message>
        <source>Memory, MB</source>
        <translation>内存（MB）</translation>
    </message>
    <message>
        <source>Yours: agent.py:graph, or a project folder</source>
        <translation>你的智能体：agent.py:graph 或项目文件夹</translation>
    </message>
    <message>
        <source>NAME, or NAME=VALUE, with commas between</source>
        <translation>NAME 或 NAME=VALUE，用英文逗号分隔</translation>
    </message>
    <message>
        <source>Allowed hosts</source>
        <translation>允许的主机</translation>
    </message>
    <message>
        <source>Hosts, such as api.openai.com</source>
        <translation>主机，如 api.openai.com</translation>
    </message>
    <message>
        <source>Helper programs</source>
        <translation>辅助程序</translation>
    </message>
    <message>
        <source>Helper programs, such as npx</source>
        <translation>辅助程序，如 npx</translation>
    </message>
    <message>
        <source>Choose your agent…</source>
        <translation>选择你的智能体…</translation>
    </message>
    <message>
        <source>VARIABLES THAT IT MAY READ</source>
        <translation>允许读取的变量</translation>
    </message>
    <message>
        <source>WHAT ELSE IT MAY USE</source>
        <translation>还可以使用</translation>
    </message>
    <message>
        <source>No agent was found in {0}; name it, as in agent.py:graph.</source>
        <translation>在 {0} 中未找到智能体；请按 agent.py:graph 的形式指定。</translation>
    </message>
    <message>
        <source>Agents (langgraph.json *.py)</source>
        <translation>智能体 (langgraph.json *.py)</translation>
    </message>
    <message>
        <source>Choose your agent</source>
        <translation>选择你的智能体</translation>
    </message>
    <message>
        <source>A real create_deep_agent, built from the route table.</source>
        <translation>按路由表构建的真实 create_deep_agent。</translation>
    </message>
    <message>
        <source>Looking for its Python…</source>
        <translation>正在查找它的 Python…</translation>
    </message>
    <message>
        <source>Python {0} with {1}, from {2}.</source>
        <translation>Python {0}，含 {1}，来自 {2}。</translation>
    </message>
</context>
<context>
    <name>ApprovalCard</name>
    <message>
        <source>Approve</source>
        <translation>批准</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Reject</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>Show in the viewer</source>
        <translation>在查看器中显示</translation>
    </message>
    <message>
        <source>Waiting for you</source>
        <translation>等待你的决定</translation>
    </message>
    <message>
        <source>now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>if you approve</source>
        <translation>批准后</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>Edit the call</source>
        <translation>编辑调用</translation>
    </message>
    <message>
        <source>Run it</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>The arguments must be a JSON object.</source>
        <translation>参数必须是 JSON 对象。</translation>
    </message>
</context>
<context>
    <name>Banner</name>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source> (and {0} more)</source>
        <translation>（还有 {0} 条）</translation>
    </message>
</context>
<context>
    <name>Blame</name>
    <message>
        <source>Lines and who set them</source>
        <translation>各行及其写入者</translation>
    </message>
    <message>
        <source>No blame for this version</source>
        <translation>此版本无法追溯</translation>
    </message>
    <message>
        <source>No recorded write left this text.</source>
        <translation>没有任何已记录的写入留下这段文本。</translation>
    </message>
    <message>
        <source>No lines</source>
        <translation>没有内容</translation>
    </message>
    <message>
        <source>It is empty or doesn&apos;t exist at this point.</source>
        <translation>此时它为空或不存在。</translation>
    </message>
    <message>
        <source>Blame shows texts of up to {0}.</source>
        <translation>追溯仅支持不超过 {0} 的文本。</translation>
    </message>
    <message>
        <source>Too large</source>
        <translation>过大</translation>
    </message>
    <message>
        <source>Not text</source>
        <translation>不是文本</translation>
    </message>
    <message>
        <source>The History tab lists its versions.</source>
        <translation>“历史”标签页列出了它的各个版本。</translation>
    </message>
</context>
<context>
    <name>BranchChooser</name>
    <message>
        <source>Branch</source>
        <translation>分支</translation>
    </message>
    <message>
        <source>Compare with another branch</source>
        <translation>与另一个分支比较</translation>
    </message>
    <message>
        <source>{0} (latest)</source>
        <translation>{0}（最新）</translation>
    </message>
    <message>
        <source>All branches</source>
        <translation>所有分支</translation>
    </message>
    <message>
        <source>Compare with {0}</source>
        <translation>与 {0} 比较</translation>
    </message>
</context>
<context>
    <name>CallCard</name>
    <message>
        <source>{0} line</source>
        <translation>{0} 行</translation>
    </message>
    <message>
        <source>{0} lines</source>
        <translation>{0} 行</translation>
    </message>
    <message>
        <source>A reviewer changed the path from {0}.</source>
        <translation>审批人修改了路径，原为 {0}。</translation>
    </message>
    <message>
        <source>Removed {0} files.</source>
        <translation>已移除 {0} 个文件。</translation>
    </message>
    <message>
        <source>Replaces every occurrence.</source>
        <translation>替换所有匹配项。</translation>
    </message>
</context>
<context>
    <name>CallInput</name>
    <message>
        <source>Tool</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Load the agent in the sandbox, with no call and no model</source>
        <translation>在沙箱中加载智能体，不发起调用，也不使用模型</translation>
    </message>
    <message>
        <source>List the agent&apos;s own tools</source>
        <translation>列出智能体自己的工具</translation>
    </message>
    <message>
        <source>Replace every occurrence</source>
        <translation>替换所有匹配项</translation>
    </message>
    <message>
        <source>The built-in agent has a shell only in an isolated run whose route / leads to Disk.</source>
        <translation>只有在已隔离的运行中，且路由 / 指向磁盘时，内置智能体才有 shell。</translation>
    </message>
    <message>
        <source>{0} needs its {1}; type one first.</source>
        <translation>{0} 需要 {1}；请先输入。</translation>
    </message>
</context>
<context>
    <name>Canvas</name>
    <message>
        <source>Part of {0} unchanged line</source>
        <translation>{0} 行中未更改的部分</translation>
    </message>
    <message>
        <source>{0} unchanged lines</source>
        <translation>{0} 行未更改</translation>
    </message>
</context>
<context>
    <name>ChangeList</name>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>partly undone</source>
        <translation>已部分撤销</translation>
    </message>
    <message>
        <source>{0} ago</source>
        <translation>{0}前</translation>
    </message>
</context>
<context>
    <name>ChangedFiles</name>
    <message>
        <source>Changed files</source>
        <translation>已更改的文件</translation>
    </message>
    <message>
        <source>{0} changed · {1} the same</source>
        <translation>{0} 个已更改 · {1} 个相同</translation>
    </message>
    <message>
        <source>Threads share the Store and the disk, so only their State files are compared.</source>
        <translation>各线程共用 Store 和磁盘，因此只比较它们的状态文件。</translation>
    </message>
    <message>
        <source>Still finding where the thread&apos;s writes landed, so more may appear.</source>
        <translation>仍在查找该线程的写入落在何处，可能还会出现更多。</translation>
    </message>
    <message>
        <source>Nothing is saved before {0}, so what it held is not listed.</source>
        <translation>{0} 之前没有保存任何内容，因此不列出它原有的内容。</translation>
    </message>
</context>
<context>
    <name>ChatList</name>
    <message>
        <source>User</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>Agent</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>Call</source>
        <translation>调用</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>System</source>
        <translation>系统</translation>
    </message>
    <message>
        <source>Click to open the subagent&apos;s conversation.</source>
        <translation>点击打开子智能体的对话。</translation>
    </message>
    <message>
        <source>Double-click to open the whole message.</source>
        <translation>双击打开完整消息。</translation>
    </message>
    <message>
        <source>Open ›</source>
        <translation>打开 ›</translation>
    </message>
</context>
<context>
    <name>ChatPanel</name>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Conversation</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Copy the conversation as Markdown</source>
        <translation>把对话复制为 Markdown</translation>
    </message>
    <message>
        <source>Up from the subagent</source>
        <translation>从子智能体返回上层</translation>
    </message>
    <message>
        <source>Main agent</source>
        <translation>主智能体</translation>
    </message>
    <message>
        <source>Subagent {0}</source>
        <translation>子智能体 {0}</translation>
    </message>
    <message>
        <source>Sandbox thread {0}</source>
        <translation>沙箱线程 {0}</translation>
    </message>
    <message>
        <source>{0} message</source>
        <translation>{0} 条消息</translation>
    </message>
    <message>
        <source>{0} messages</source>
        <translation>{0} 条消息</translation>
    </message>
    <message>
        <source>the main agent</source>
        <translation>主智能体</translation>
    </message>
    <message>
        <source>Back up to {0}</source>
        <translation>返回 {0}</translation>
    </message>
    <message>
        <source>Can&apos;t be read</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>No messages</source>
        <translation>没有消息</translation>
    </message>
    <message>
        <source>A run&apos;s messages appear when its turn ends.</source>
        <translation>运行的消息会在这一轮结束时显示。</translation>
    </message>
    <message>
        <source>Show earlier messages</source>
        <translation>显示更早的消息</translation>
    </message>
    <message>
        <source>Show later messages</source>
        <translation>显示更晚的消息</translation>
    </message>
    <message>
        <source>Open the subagent&apos;s conversation</source>
        <translation>打开子智能体的对话</translation>
    </message>
    <message>
        <source>Open the whole message</source>
        <translation>打开完整消息</translation>
    </message>
    <message>
        <source>Copy the message</source>
        <translation>复制消息</translation>
    </message>
    <message>
        <source>Copied as Markdown, with secrets masked.</source>
        <translation>已复制为 Markdown，敏感信息已遮盖。</translation>
    </message>
    <message>
        <source>Message {0}</source>
        <translation>消息 {0}</translation>
    </message>
</context>
<context>
    <name>Chrome</name>
    <message>
        <source>Back</source>
        <translation>后退</translation>
    </message>
    <message>
        <source>Forward</source>
        <translation>前进</translation>
    </message>
    <message>
        <source>Changing your data…</source>
        <translation>正在更改你的数据…</translation>
    </message>
    <message>
        <source>The change that you confirmed is being written.</source>
        <translation>正在写入你已确认的更改。</translation>
    </message>
    <message>
        <source>Never writable</source>
        <translation>禁止写入</translation>
    </message>
    <message>
        <source>This connection is set to refuse every change.</source>
        <translation>此连接已设为拒绝一切更改。</translation>
    </message>
    <message>
        <source>Browsing read-only</source>
        <translation>只读浏览</translation>
    </message>
    <message>
        <source>Looking never changes your data. An edit or a deletion is previewed, and can be undone.</source>
        <translation>查看永远不会改动你的数据。编辑或删除都会先预览，并且可以撤销。</translation>
    </message>
    <message>
        <source>Reading…</source>
        <translation>正在读取…</translation>
    </message>
    <message>
        <source>The last read failed</source>
        <translation>上次读取失败</translation>
    </message>
    <message>
        <source>Ready</source>
        <translation>就绪</translation>
    </message>
    <message>
        <source>Nothing open</source>
        <translation>未打开数据源</translation>
    </message>
</context>
<context>
    <name>CleanupFeature</name>
    <message>
        <source>Clean up</source>
        <translation>清理</translation>
    </message>
    <message>
        <source>Expiry and changes</source>
        <translation>过期与更改</translation>
    </message>
    <message>
        <source>Edit this memory…</source>
        <translation>编辑此记忆…</translation>
    </message>
    <message>
        <source>Put back this version…</source>
        <translation>恢复此版本…</translation>
    </message>
    <message>
        <source>Add a memory…</source>
        <translation>添加记忆…</translation>
    </message>
    <message>
        <source>Delete all expired items…</source>
        <translation>删除所有过期条目…</translation>
    </message>
    <message>
        <source>Export the Store…</source>
        <translation>导出 Store…</translation>
    </message>
    <message>
        <source>Undo the last change…</source>
        <translation>撤销上一次更改…</translation>
    </message>
    <message>
        <source>There is no change to undo in these sources.</source>
        <translation>这些数据源中没有可撤销的更改。</translation>
    </message>
    <message>
        <source>This version differs from what the Store holds now.</source>
        <translation>此版本与 Store 中的当前内容不同。</translation>
    </message>
    <message>
        <source>Put back…</source>
        <translation>恢复…</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Set or clear the TTL…</source>
        <translation>设置或清除 TTL…</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Delete {0} item…</source>
        <translation>删除 {0} 个条目…</translation>
    </message>
    <message>
        <source>Delete {0} items…</source>
        <translation>删除 {0} 个条目…</translation>
    </message>
    <message>
        <source>Add a memory here…</source>
        <translation>在此添加记忆…</translation>
    </message>
    <message>
        <source>Export the namespace…</source>
        <translation>导出命名空间…</translation>
    </message>
    <message>
        <source>Show in Clean up</source>
        <translation>在“清理”中显示</translation>
    </message>
    <message>
        <source>Delete expired items…</source>
        <translation>删除过期条目…</translation>
    </message>
    <message>
        <source>Delete the namespace…</source>
        <translation>删除命名空间…</translation>
    </message>
    <message>
        <source>Export its files…</source>
        <translation>导出其文件…</translation>
    </message>
    <message>
        <source>Compact {0} thread…</source>
        <translation>精简 {0} 个线程…</translation>
    </message>
    <message>
        <source>Compact {0} threads…</source>
        <translation>精简 {0} 个线程…</translation>
    </message>
    <message>
        <source>Delete {0} thread…</source>
        <translation>删除 {0} 个线程…</translation>
    </message>
    <message>
        <source>Delete {0} threads…</source>
        <translation>删除 {0} 个线程…</translation>
    </message>
    <message>
        <source>Select one memory to edit.</source>
        <translation>请选择一条要编辑的记忆。</translation>
    </message>
</context>
<context>
    <name>CompactDialog</name>
    <message>
        <source>Compact threads</source>
        <translation>精简线程</translation>
    </message>
    <message>
        <source>Compact</source>
        <translation>精简</translation>
    </message>
    <message>
        <source>Checkpoints to keep</source>
        <translation>保留的检查点数</translation>
    </message>
    <message>
        <source>Only threads idle for</source>
        <translation>仅限闲置超过</translation>
    </message>
    <message>
        <source>Idle for</source>
        <translation>闲置时长</translation>
    </message>
    <message>
        <source>Threads to compact</source>
        <translation>要精简的线程</translation>
    </message>
    <message>
        <source>Tick all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>Untick all</source>
        <translation>全不选</translation>
    </message>
    <message>
        <source>Skipped threads</source>
        <translation>跳过的线程</translation>
    </message>
    <message>
        <source>Undo…</source>
        <translation>撤销…</translation>
    </message>
    <message>
        <source>Looking…</source>
        <translation>正在查找…</translation>
    </message>
    <message>
        <source>Database: {0}</source>
        <translation>数据库：{0}</translation>
    </message>
    <message>
        <source>There is nothing to compact</source>
        <translation>没有可精简的内容</translation>
    </message>
    <message>
        <source>Compacted {0}, from {1} to {2}.</source>
        <translation>已精简 {0}，从 {1} 减到 {2}。</translation>
    </message>
    <message>
        <source>Nothing was compacted.</source>
        <translation>没有精简任何内容。</translation>
    </message>
    <message>
        <source>Skipped {0}.</source>
        <translation>已跳过 {0}。</translation>
    </message>
    <message>
        <source>There is no preview</source>
        <translation>没有预览</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>The database keeps the space for new rows. Storage says how to give it back.</source>
        <translation>数据库会把这些空间留给新的行。“存储”中说明了如何释放。</translation>
    </message>
    <message>
        <source>Skipped: {0}</source>
        <translation>已跳过：{0}</translation>
    </message>
    <message>
        <source>{0} ticked: from {1} to {2}</source>
        <translation>已勾选 {0}：从 {1} 减到 {2}</translation>
    </message>
    <message>
        <source>Compact {0}</source>
        <translation>精简 {0}</translation>
    </message>
</context>
<context>
    <name>CompareDialog</name>
    <message>
        <source>Compare items</source>
        <translation>比较条目</translation>
    </message>
    <message>
        <source>Compare</source>
        <translation>比较</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>First</source>
        <translation>第一方</translation>
    </message>
    <message>
        <source>the whole Store</source>
        <translation>整个 Store</translation>
    </message>
    <message>
        <source>Second</source>
        <translation>第二方</translation>
    </message>
    <message>
        <source>the same</source>
        <translation>相同</translation>
    </message>
    <message>
        <source>This Store, or a .jsonl export, a file or a URL</source>
        <translation>此 Store，或 .jsonl 导出文件、数据库文件或 URL</translation>
    </message>
    <message>
        <source>Only values are compared, not times, TTLs or vectors.</source>
        <translation>只比较值，不比较时间、TTL 或向量。</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Copy the second&apos;s to the first…</source>
        <translation>把第二方的复制到第一方…</translation>
    </message>
    <message>
        <source>Modified</source>
        <translation>修改时间</translation>
    </message>
    <message>
        <source>Only in the second</source>
        <translation>仅在第二方</translation>
    </message>
    <message>
        <source>Only in the first</source>
        <translation>仅在第一方</translation>
    </message>
    <message>
        <source>No items differ</source>
        <translation>没有不同的条目</translation>
    </message>
    <message>
        <source>The same: {0}</source>
        <translation>相同：{0}</translation>
    </message>
    <message>
        <source>The first {0} are listed</source>
        <translation>只列出前 {0} 个</translation>
    </message>
</context>
<context>
    <name>Comparer</name>
    <message>
        <source>Compare</source>
        <translation>比较</translation>
    </message>
    <message>
        <source>Compare these two</source>
        <translation>比较这两项</translation>
    </message>
    <message>
        <source>Compare with {0}</source>
        <translation>与 {0} 比较</translation>
    </message>
    <message>
        <source>What changed since this step</source>
        <translation>此步骤之后的变化</translation>
    </message>
    <message>
        <source>{0} is marked. Select another, and choose Compare ({1}).</source>
        <translation>已标记 {0}。请再选一个，然后选择“比较”（{1}）。</translation>
    </message>
    <message>
        <source>Compare with the open thread</source>
        <translation>与当前线程比较</translation>
    </message>
    <message>
        <source>Mark for comparison</source>
        <translation>标记以供比较</translation>
    </message>
    <message>
        <source>Select one or two files, items, threads or steps to compare.</source>
        <translation>请选择一到两个文件、条目、线程或步骤进行比较。</translation>
    </message>
    <message>
        <source>Unmark</source>
        <translation>取消标记</translation>
    </message>
</context>
<context>
    <name>ConnectionDialog</name>
    <message>
        <source>Edit the connection</source>
        <translation>编辑连接</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Test</source>
        <translation>测试</translation>
    </message>
    <message>
        <source>Save as…</source>
        <translation>另存为…</translation>
    </message>
    <message>
        <source>Add a SQLite file, a database URL or a folder first.</source>
        <translation>请先添加 SQLite 文件、数据库 URL 或文件夹。</translation>
    </message>
    <message>
        <source>Connecting…</source>
        <translation>正在连接…</translation>
    </message>
    <message>
        <source>Its search path doesn&apos;t settle which tables to open. Choose a schema.</source>
        <translation>无法根据搜索路径确定要打开哪些表。请选择一个 schema。</translation>
    </message>
    <message>
        <source>It has several Store tables. Choose a Store table.</source>
        <translation>存在多个 Store 表。请选择一个。</translation>
    </message>
    <message>
        <source>The checkpoints in {0} are encrypted. Give the AES key above.</source>
        <translation>{0} 中的检查点已加密。请在上方输入 AES 密钥。</translation>
    </message>
    <message>
        <source>{0} wants an API key. Give it above.</source>
        <translation>{0} 需要 API 密钥。请在上方输入。</translation>
    </message>
    <message>
        <source>{0} wants a password. Give it above.</source>
        <translation>{0} 需要密码。请在上方输入。</translation>
    </message>
    <message>
        <source>Save the connection</source>
        <translation>保存连接</translation>
    </message>
    <message>
        <source>Saved {0}, without any password or key.</source>
        <translation>已保存 {0}，不含任何密码或密钥。</translation>
    </message>
</context>
<context>
    <name>ConnectionForm</name>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Schema</source>
        <translation>Schema</translation>
    </message>
    <message>
        <source>Store table</source>
        <translation>Store 表</translation>
    </message>
    <message>
        <source>AES key</source>
        <translation>AES 密钥</translation>
    </message>
    <message>
        <source>LANGGRAPH_AES_KEY, unless it is set</source>
        <translation>LANGGRAPH_AES_KEY，已设置则无需填写</translation>
    </message>
    <message>
        <source>API key</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source>A key or Bearer token, sent only to this server</source>
        <translation>密钥或 Bearer 令牌，仅发送到此服务器</translation>
    </message>
    <message>
        <source>API key variable</source>
        <translation>API 密钥变量</translation>
    </message>
    <message>
        <source>or a variable that holds it</source>
        <translation>或存有密钥的变量</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Such as Production</source>
        <translation>例如：生产环境</translation>
    </message>
    <message>
        <source>Colour</source>
        <translation>颜色</translation>
    </message>
    <message>
        <source>Never writable: refuse every clean-up</source>
        <translation>禁止写入：拒绝一切清理</translation>
    </message>
    <message>
        <source>Clean-up rules</source>
        <translation>清理规则</translation>
    </message>
    <message>
        <source>User patterns</source>
        <translation>用户模式</translation>
    </message>
    <message>
        <source>No index: keep nothing about the threads in the cache folder</source>
        <translation>不建索引：不在缓存文件夹中保留线程的任何信息</translation>
    </message>
    <message>
        <source>A checkpointer, a Store and workspace folders, in any order. Any of them may be absent.</source>
        <translation>检查点保存器、Store 和工作区文件夹，顺序不限，均可省略。</translation>
    </message>
    <message>
        <source>Optional: the routes of your agent&apos;s CompositeBackend. Without them, they are learned from its writes.</source>
        <translation>可选：智能体的 CompositeBackend 路由。不填则从其写入中学习。</translation>
    </message>
    <message>
        <source>Sources</source>
        <translation>数据源</translation>
    </message>
    <message>
        <source>Routes</source>
        <translation>路由</translation>
    </message>
    <message>
        <source>Safety</source>
        <translation>安全</translation>
    </message>
    <message>
        <source>Privacy</source>
        <translation>隐私</translation>
    </message>
    <message>
        <source>Name and safety</source>
        <translation>名称与安全</translation>
    </message>
    <message>
        <source>Optional: which label of a namespace is the user. * stands for any label, and commas part several patterns. Without any, it is inferred.</source>
        <translation>可选：命名空间中哪一段是用户。* 代表任意一段，多个模式用逗号分隔。不填则自动推断。</translation>
    </message>
    <message>
        <source>Users</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>Red</source>
        <translation>红色</translation>
    </message>
    <message>
        <source>Orange</source>
        <translation>橙色</translation>
    </message>
    <message>
        <source>Yellow</source>
        <translation>黄色</translation>
    </message>
    <message>
        <source>Green</source>
        <translation>绿色</translation>
    </message>
    <message>
        <source>Blue</source>
        <translation>蓝色</translation>
    </message>
    <message>
        <source>Purple</source>
        <translation>紫色</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
</context>
<context>
    <name>ConnectionMenu</name>
    <message>
        <source>Open…</source>
        <translation>打开…</translation>
    </message>
    <message>
        <source>Open a project…</source>
        <translation>打开项目…</translation>
    </message>
    <message>
        <source>Open the demo</source>
        <translation>打开演示</translation>
    </message>
    <message>
        <source>Open recent</source>
        <translation>最近打开</translation>
    </message>
    <message>
        <source>Edit the connection…</source>
        <translation>编辑连接…</translation>
    </message>
    <message>
        <source>Save the connection as…</source>
        <translation>连接另存为…</translation>
    </message>
    <message>
        <source>Forget its passwords and keys</source>
        <translation>清除其密码和密钥</translation>
    </message>
    <message>
        <source>Close the connection</source>
        <translation>关闭连接</translation>
    </message>
    <message>
        <source>Connection</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Nothing yet</source>
        <translation>暂无</translation>
    </message>
</context>
<context>
    <name>ContentsEditor</name>
    <message>
        <source>Show and edit</source>
        <translation>显示并编辑</translation>
    </message>
    <message>
        <source>This may hold secrets</source>
        <translation>可能含有敏感信息</translation>
    </message>
    <message>
        <source>{0} that is binary, very long, or has mixed line ends. Load a file to replace it.</source>
        <translation>内容（{0}）是二进制、过长或混用了换行符。可加载文件来替换。</translation>
    </message>
    <message>
        <source>Can&apos;t be edited here without changing it</source>
        <translation>无法在此原样编辑</translation>
    </message>
</context>
<context>
    <name>ContextList</name>
    <message>
        <source>Parts of the context</source>
        <translation>上下文的各部分</translation>
    </message>
    <message>
        <source>≈{0} tokens</source>
        <translation>≈{0} 个 token</translation>
    </message>
    <message>
        <source>Inferred from the text: no route or key confirms it.</source>
        <translation>根据文本推断：没有路由或键可以证实。</translation>
    </message>
    <message>
        <source>Inferred: only the path fits.</source>
        <translation>推断：只有路径吻合。</translation>
    </message>
    <message>
        <source>Its entry isn&apos;t known. Open the Store and the workspace, and give the route.</source>
        <translation>不知道它来自哪个条目。请打开 Store 和工作区，并给出路由。</translation>
    </message>
    <message>
        <source>Memory file</source>
        <translation>记忆文件</translation>
    </message>
    <message>
        <source>Skill</source>
        <translation>技能</translation>
    </message>
    <message>
        <source>Recalled</source>
        <translation>已召回</translation>
    </message>
    <message>
        <source>Replaced</source>
        <translation>已被取代</translation>
    </message>
    <message>
        <source>In place of {0} message</source>
        <translation>取代了 {0} 条消息</translation>
    </message>
    <message>
        <source>In place of {0} messages</source>
        <translation>取代了 {0} 条消息</translation>
    </message>
    <message>
        <source>Saved to {0}</source>
        <translation>已保存到 {0}</translation>
    </message>
    <message>
        <source>Evicted to {0}</source>
        <translation>已移出到 {0}</translation>
    </message>
    <message>
        <source>source unknown</source>
        <translation>来源未知</translation>
    </message>
    <message>
        <source>deleted</source>
        <translation>已删除</translation>
    </message>
    <message>
        <source>changed</source>
        <translation>已更改</translation>
    </message>
</context>
<context>
    <name>ContextPanel</name>
    <message>
        <source>Context</source>
        <translation>上下文</translation>
    </message>
    <message>
        <source>The request before</source>
        <translation>上一个请求</translation>
    </message>
    <message>
        <source>The request after</source>
        <translation>下一个请求</translation>
    </message>
    <message>
        <source>Open the whole request as JSON</source>
        <translation>以 JSON 打开完整请求</translation>
    </message>
    <message>
        <source>Main agent</source>
        <translation>主智能体</translation>
    </message>
    <message>
        <source>Subagent {0}</source>
        <translation>子智能体 {0}</translation>
    </message>
    <message>
        <source>as sent from this step</source>
        <translation>从此步骤发出时的样子</translation>
    </message>
    <message>
        <source>as the next call would start</source>
        <translation>下一次调用开始时的样子</translation>
    </message>
    <message>
        <source>Each request appears once it is answered. A recorded program&apos;s are not watched.</source>
        <translation>每个请求在得到回答后显示。被录制程序的请求不会被监视。</translation>
    </message>
    <message>
        <source>No request yet</source>
        <translation>还没有请求</translation>
    </message>
    <message>
        <source>Exact request {0} of {1}</source>
        <translation>确切的请求：第 {0} 个，共 {1} 个</translation>
    </message>
    <message>
        <source>The state has no messages, memory files or skills at this step.</source>
        <translation>此步骤的状态中没有消息、记忆文件或技能。</translation>
    </message>
    <message>
        <source>Nothing for a model yet</source>
        <translation>还没有可给模型的内容</translation>
    </message>
    <message>
        <source>as the tool gave it back</source>
        <translation>工具返回时的样子</translation>
    </message>
    <message>
        <source>as the thread loaded it</source>
        <translation>线程加载时的内容</translation>
    </message>
    <message>
        <source>as the model got it</source>
        <translation>模型收到时的样子</translation>
    </message>
    <message>
        <source>Open as the model got it</source>
        <translation>按模型收到时的样子打开</translation>
    </message>
    <message>
        <source>Open the entry as it is now</source>
        <translation>打开该条目现在的内容</translation>
    </message>
</context>
<context>
    <name>CopyDialog</name>
    <message>
        <source>Import items</source>
        <translation>导入条目</translation>
    </message>
    <message>
        <source>Move items</source>
        <translation>移动条目</translation>
    </message>
    <message>
        <source>Copy items</source>
        <translation>复制条目</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>From</source>
        <translation>从</translation>
    </message>
    <message>
        <source>the whole Store</source>
        <translation>整个 Store</translation>
    </message>
    <message>
        <source>To</source>
        <translation>到</translation>
    </message>
    <message>
        <source>the same</source>
        <translation>相同</translation>
    </message>
    <message>
        <source>A .jsonl export, or another Store&apos;s file or URL</source>
        <translation>.jsonl 导出文件，或另一个 Store 的文件或 URL</translation>
    </message>
    <message>
        <source>Replace items that the target has under the same name</source>
        <translation>替换目标中的同名条目</translation>
    </message>
    <message>
        <source>Items</source>
        <translation>条目</translation>
    </message>
    <message>
        <source>In the target</source>
        <translation>目标中的</translation>
    </message>
    <message>
        <source>In the source</source>
        <translation>来源中的</translation>
    </message>
    <message>
        <source>Each original is deleted only once its copy is safe. To rename, change the namespace.</source>
        <translation>每个原条目都在副本安全写入后才删除。要重命名，请更改命名空间。</translation>
    </message>
    <message>
        <source>Values, times, TTLs and vectors are kept. The preview says where they can&apos;t be.</source>
        <translation>值、时间、TTL 和向量都会保留。无法保留之处，预览中会说明。</translation>
    </message>
    <message>
        <source>Only the selected items are taken.</source>
        <translation>只处理选中的条目。</translation>
    </message>
    <message>
        <source>Choose the export or the Store to import from.</source>
        <translation>请选择要从中导入的导出文件或 Store。</translation>
    </message>
    <message>
        <source>No items in {0} match; check the namespace.</source>
        <translation>{0} 中没有匹配的条目；请检查命名空间。</translation>
    </message>
    <message>
        <source>From: {0}
To: {1}</source>
        <translation>从：{0}
到：{1}</translation>
    </message>
    <message>
        <source>The first {0} are listed</source>
        <translation>只列出前 {0} 个</translation>
    </message>
    <message>
        <source>Import {0}</source>
        <translation>导入 {0}</translation>
    </message>
    <message>
        <source>Move {0}</source>
        <translation>移动 {0}</translation>
    </message>
    <message>
        <source>Copy {0}</source>
        <translation>复制 {0}</translation>
    </message>
    <message>
        <source>{0}, replacing {1}</source>
        <translation>{0}，其中替换 {1} 个</translation>
    </message>
    <message>
        <source>Skipped {0} that had changed or gone.</source>
        <translation>已跳过 {0} 个已更改或已不存在的项。</translation>
    </message>
    <message>
        <source>Preview again for the rest.</source>
        <translation>再次预览即可处理其余部分。</translation>
    </message>
    <message>
        <source>Imported {0}.</source>
        <translation>已导入 {0}。</translation>
    </message>
    <message>
        <source>Moved {0}.</source>
        <translation>已移动 {0}。</translation>
    </message>
    <message>
        <source>Copied {0}.</source>
        <translation>已复制 {0}。</translation>
    </message>
    <message>
        <source>New</source>
        <translation>新增</translation>
    </message>
    <message>
        <source>Replaces</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>Finishes a move</source>
        <translation>完成上次的移动</translation>
    </message>
    <message>
        <source>Skipped, the same</source>
        <translation>跳过，内容相同</translation>
    </message>
    <message>
        <source>Skipped, differs</source>
        <translation>跳过，内容不同</translation>
    </message>
    <message>
        <source>Skipped, won&apos;t fit</source>
        <translation>跳过，无法存入</translation>
    </message>
    <message>
        <source>Changed meanwhile</source>
        <translation>期间有变化</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
</context>
<context>
    <name>CoveragePanel</name>
    <message>
        <source>NOT CHECKED</source>
        <translation>未检查</translation>
    </message>
    <message>
        <source>CHECKED FOR</source>
        <translation>已检查</translation>
    </message>
</context>
<context>
    <name>DeleteDialog</name>
    <message>
        <source>Delete threads</source>
        <translation>删除线程</translation>
    </message>
    <message>
        <source>Delete from the Store</source>
        <translation>从 Store 中删除</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Erase for good, with no undo</source>
        <translation>永久抹除，不可撤销</translation>
    </message>
    <message>
        <source>Undo…</source>
        <translation>撤销…</translation>
    </message>
    <message>
        <source>Delete those undo files</source>
        <translation>删除这些撤销文件</translation>
    </message>
    <message>
        <source>Delete those threads…</source>
        <translation>删除这些线程…</translation>
    </message>
    <message>
        <source>Review those in doubt…</source>
        <translation>查看存疑的线程…</translation>
    </message>
    <message>
        <source>Looking…</source>
        <translation>正在查找…</translation>
    </message>
    <message>
        <source>Database: {0}
Chosen: {1}</source>
        <translation>数据库：{0}
范围：{1}</translation>
    </message>
    <message>
        <source>The data doesn&apos;t decide that these should go, so none is ticked.</source>
        <translation>数据无法确定这些是否应当删除，因此均未勾选。</translation>
    </message>
    <message>
        <source>Nothing matches</source>
        <translation>没有匹配项</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>The search for copies failed</source>
        <translation>查找副本失败</translation>
    </message>
    <message>
        <source>Erase {0}</source>
        <translation>抹除 {0}</translation>
    </message>
    <message>
        <source>Delete {0}</source>
        <translation>删除 {0}</translation>
    </message>
    <message>
        <source>No copy is kept of the {0} in {1}. This can&apos;t be undone.</source>
        <translation>不会为 {1} 中的 {0}保留任何副本。此操作无法撤销。</translation>
    </message>
    <message>
        <source>Erase for good?</source>
        <translation>要永久抹除吗？</translation>
    </message>
    <message>
        <source>Erase for good</source>
        <translation>永久抹除</translation>
    </message>
    <message>
        <source>Erased {0}.</source>
        <translation>已抹除 {0}。</translation>
    </message>
    <message>
        <source>Deleted {0}.</source>
        <translation>已删除 {0}。</translation>
    </message>
    <message>
        <source>Skipped {0} that had changed or gone.</source>
        <translation>已跳过 {0} 个已更改或已不存在的项。</translation>
    </message>
    <message>
        <source>Stopped before the other {0}.</source>
        <translation>已停止，其余 {0} 个未处理。</translation>
    </message>
    <message>
        <source>A deleted memory stays in the state, and so in the prompt, of every thread that had loaded or read it, until that thread is deleted. Backups keep it too.</source>
        <translation>已删除的记忆仍会留在加载或读取过它的线程的状态和提示词中，直到该线程被删除。备份中也仍有它。</translation>
    </message>
    <message>
        <source>Thread {0} {1}</source>
        <translation>线程 {0} {1}</translation>
    </message>
    <message>
        <source>Change {0}: {1}</source>
        <translation>更改 {0}：{1}</translation>
    </message>
    <message>
        <source>In doubt: {0}</source>
        <translation>存疑：{0}</translation>
    </message>
    <message>
        <source>The path fits, but nothing decides whose file was loaded</source>
        <translation>路径相符，但无法确定加载的是谁的文件</translation>
    </message>
    <message>
        <source>The changes that they record can then no longer be undone.</source>
        <translation>其中记录的更改将无法再撤销。</translation>
    </message>
    <message>
        <source>Delete those undo files?</source>
        <translation>要删除这些撤销文件吗？</translation>
    </message>
    <message>
        <source>Delete them</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Those undo files are deleted.</source>
        <translation>这些撤销文件已删除。</translation>
    </message>
</context>
<context>
    <name>DetailsView</name>
    <message>
        <source>Stored value</source>
        <translation>存储的值</translation>
    </message>
    <message>
        <source>STORED VALUE</source>
        <translation>存储的值</translation>
    </message>
    <message>
        <source>Version</source>
        <translation>版本</translation>
    </message>
    <message>
        <source>Problem</source>
        <translation>问题</translation>
    </message>
</context>
<context>
    <name>Dialog</name>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
</context>
<context>
    <name>DiffView</name>
    <message>
        <source>Before</source>
        <translation>之前</translation>
    </message>
    <message>
        <source>After</source>
        <translation>之后</translation>
    </message>
    <message>
        <source>No line diff</source>
        <translation>无法逐行比较</translation>
    </message>
    <message>
        <source>unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>unreadable</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>not there</source>
        <translation>不存在</translation>
    </message>
    <message>
        <source>rebuilt</source>
        <translation>重建</translation>
    </message>
    <message>
        <source>This file is empty.</source>
        <translation>此文件为空。</translation>
    </message>
</context>
<context>
    <name>DiskPane</name>
    <message>
        <source>Add the folder that your agent&apos;s FilesystemBackend has as its root.</source>
        <translation>添加智能体的 FilesystemBackend 用作根目录的文件夹。</translation>
    </message>
    <message>
        <source>Add a folder…</source>
        <translation>添加文件夹…</translation>
    </message>
    <message>
        <source>No folder is open</source>
        <translation>未打开文件夹</translation>
    </message>
    <message>
        <source>The folder is empty</source>
        <translation>文件夹为空</translation>
    </message>
    <message>
        <source>Over {0} files</source>
        <translation>超过 {0} 个文件</translation>
    </message>
</context>
<context>
    <name>DoctorSidebar</name>
    <message>
        <source>Findings</source>
        <translation>诊断结果</translation>
    </message>
    <message>
        <source>Check again</source>
        <translation>重新检查</translation>
    </message>
    <message>
        <source>Doctor</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Checking…</source>
        <translation>正在检查…</translation>
    </message>
    <message>
        <source>Not checked ({0}): {1}</source>
        <translation>未检查（{0}）：{1}</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Stopped before the end</source>
        <translation>未完成即停止</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>{0} error</source>
        <translation>{0} 个错误</translation>
    </message>
    <message>
        <source>{0} errors</source>
        <translation>{0} 个错误</translation>
    </message>
    <message>
        <source>{0} warning</source>
        <translation>{0} 个警告</translation>
    </message>
    <message>
        <source>{0} warnings</source>
        <translation>{0} 个警告</translation>
    </message>
    <message>
        <source>{0} note</source>
        <translation>{0} 个提示</translation>
    </message>
    <message>
        <source>{0} notes</source>
        <translation>{0} 个提示</translation>
    </message>
    <message>
        <source>Show dismissed ({0})</source>
        <translation>显示已忽略项（{0}）</translation>
    </message>
    <message>
        <source>Nothing else is wrong in what was checked</source>
        <translation>已检查的范围内未发现其他问题</translation>
    </message>
    <message>
        <source>Nothing is wrong in what was checked</source>
        <translation>已检查的范围内未发现问题</translation>
    </message>
    <message>
        <source>Bring back</source>
        <translation>取消忽略</translation>
    </message>
    <message>
        <source>Dismiss for good</source>
        <translation>永久忽略</translation>
    </message>
    <message>
        <source>Bring back all {0} of this kind</source>
        <translation>取消忽略全部 {0} 个同类项</translation>
    </message>
    <message>
        <source>Dismiss all {0} of this kind</source>
        <translation>忽略全部 {0} 个同类项</translation>
    </message>
</context>
<context>
    <name>Drops</name>
    <message>
        <source>Drop to open, read-only</source>
        <translation>松开即以只读方式打开</translation>
    </message>
    <message>
        <source>Drop to run it in the sandbox</source>
        <translation>松开即可在沙箱中运行</translation>
    </message>
</context>
<context>
    <name>EditDialog</name>
    <message>
        <source>Add a memory</source>
        <translation>添加记忆</translation>
    </message>
    <message>
        <source>Edit a memory</source>
        <translation>编辑记忆</translation>
    </message>
    <message>
        <source>Set or clear a TTL</source>
        <translation>设置或清除 TTL</translation>
    </message>
    <message>
        <source>Put back an earlier version</source>
        <translation>恢复早期版本</translation>
    </message>
    <message>
        <source>Review…</source>
        <translation>核对…</translation>
    </message>
    <message>
        <source>Namespace</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Contents</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>Changes</source>
        <translation>更改</translation>
    </message>
    <message>
        <source>Load a file…</source>
        <translation>加载文件…</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>返回</translation>
    </message>
    <message>
        <source>Reading {0}…</source>
        <translation>正在读取 {0}…</translation>
    </message>
    <message>
        <source>{0} is not in the Store; refresh, or add it.</source>
        <translation>{0} 不在 Store 中；请刷新，或添加它。</translation>
    </message>
    <message>
        <source>Saved {0}.</source>
        <translation>已保存 {0}。</translation>
    </message>
    <message>
        <source>Discard your edit?</source>
        <translation>要放弃编辑吗？</translation>
    </message>
    <message>
        <source>What you typed has not been saved.</source>
        <translation>你输入的内容尚未保存。</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>放弃</translation>
    </message>
    <message>
        <source>{0} already exists; edit it, or choose another key.</source>
        <translation>{0} 已存在；请编辑它，或换一个键。</translation>
    </message>
    <message>
        <source> (not a file, so this is its JSON)</source>
        <translation>（不是文件，此处为其 JSON）</translation>
    </message>
    <message>
        <source>in the Store now</source>
        <translation>Store 中的当前内容</translation>
    </message>
    <message>
        <source>as it will be saved</source>
        <translation>将要保存的内容</translation>
    </message>
    <message>
        <source>Database: {0}
Item: {1}</source>
        <translation>数据库：{0}
条目：{1}</translation>
    </message>
    <message>
        <source>It will be a file.</source>
        <translation>它将保存为文件。</translation>
    </message>
    <message>
        <source>It will be a JSON record.</source>
        <translation>它将保存为 JSON 记录。</translation>
    </message>
    <message>
        <source>It will expire {0} from now.</source>
        <translation>它将在 {0} 后过期。</translation>
    </message>
    <message>
        <source>It will never expire.</source>
        <translation>它将永不过期。</translation>
    </message>
    <message>
        <source>The Store keeps no history: this version was rebuilt from tool calls, so check it.</source>
        <translation>Store 不保留历史：此版本由工具调用重建，请核对。</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>when you opened it</source>
        <translation>你打开时的内容</translation>
    </message>
    <message>
        <source>Not saved: something changed this item after you opened it, as shown. Your text is under Back.</source>
        <translation>未保存：此条目在你打开后已被更改，如下所示。点击“返回”可找回你的文本。</translation>
    </message>
    <message>
        <source>Load a file</source>
        <translation>加载文件</translation>
    </message>
    <message>
        <source>Can&apos;t read {0}: {1}; choose another.</source>
        <translation>无法读取 {0}：{1}；请选择其他文件。</translation>
    </message>
</context>
<context>
    <name>EmbedDialog</name>
    <message>
        <source>Embed memories</source>
        <translation>为记忆生成向量</translation>
    </message>
    <message>
        <source>Embed</source>
        <translation>生成向量</translation>
    </message>
    <message>
        <source>Items to embed</source>
        <translation>要生成向量的条目</translation>
    </message>
    <message>
        <source>Also check those that seem current</source>
        <translation>同时核对看起来是最新的向量</translation>
    </message>
    <message>
        <source>Embedder…</source>
        <translation>嵌入器…</translation>
    </message>
    <message>
        <source>Choose the embedder…</source>
        <translation>选择嵌入器…</translation>
    </message>
    <message>
        <source>This needs your agent&apos;s embedder</source>
        <translation>这需要你的智能体的嵌入器</translation>
    </message>
    <message>
        <source>Looking…</source>
        <translation>正在查找…</translation>
    </message>
    <message>
        <source>Database: {0}
Chosen: {1}</source>
        <translation>数据库：{0}
范围：{1}</translation>
    </message>
    <message>
        <source>{0} is given {1} characters of text. Only vectors are written.</source>
        <translation>将向 {0} 提供 {1} 个字符的文本。只会写入向量。</translation>
    </message>
    <message>
        <source>and {0} more</source>
        <translation>另有 {0} 个</translation>
    </message>
    <message>
        <source>No item needs a vector</source>
        <translation>没有条目需要向量</translation>
    </message>
    <message>
        <source>Embed {0}</source>
        <translation>为 {0} 生成向量</translation>
    </message>
    <message>
        <source>Embedded {0}.</source>
        <translation>已为 {0} 生成向量。</translation>
    </message>
    <message>
        <source>Already right: {0}.</source>
        <translation>本来就正确：{0}。</translation>
    </message>
    <message>
        <source>Stopped before the other {0}.</source>
        <translation>已停止，其余 {0} 个未处理。</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Allow it…</source>
        <translation>允许…</translation>
    </message>
    <message>
        <source>Can&apos;t embed</source>
        <translation>无法生成向量</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
</context>
<context>
    <name>EmbedOption</name>
    <message>
        <source>Embed the new text, so that a search by meaning finds it</source>
        <translation>为新文本生成向量，以便语义搜索能找到它</translation>
    </message>
    <message>
        <source>Choose the embedder…</source>
        <translation>选择嵌入器…</translation>
    </message>
    <message>
        <source>Choose the embedder, or untick Embed.</source>
        <translation>请选择嵌入器，或取消勾选“生成向量”。</translation>
    </message>
</context>
<context>
    <name>EmbedderChoice</name>
    <message>
        <source>Run the embedder unprotected?</source>
        <translation>在无保护的情况下运行嵌入器？</translation>
    </message>
    <message>
        <source>Run it unprotected</source>
        <translation>无保护运行</translation>
    </message>
</context>
<context>
    <name>EmbedderDialog</name>
    <message>
        <source>Your agent&apos;s embedder</source>
        <translation>你的智能体的嵌入器</translation>
    </message>
    <message>
        <source>Use it</source>
        <translation>使用</translation>
    </message>
    <message>
        <source>No Store records its model, so name what your agent gives it: the index config, an Embeddings or a function of texts. It runs in the sandbox, and reaches only what you allow here.</source>
        <translation>Store 不记录其模型，所以请指定你的智能体传给它的东西：索引配置、Embeddings 或处理文本的函数。它在沙箱中运行，只能访问你在这里允许的内容。</translation>
    </message>
    <message>
        <source>such as {0}</source>
        <translation>例如 {0}</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
    <message>
        <source>Embedder</source>
        <translation>嵌入器</translation>
    </message>
    <message>
        <source>Python</source>
        <translation>Python</translation>
    </message>
    <message>
        <source>The project&apos;s own</source>
        <translation>项目自己的</translation>
    </message>
    <message>
        <source>Allowed hosts</source>
        <translation>允许的主机</translation>
    </message>
    <message>
        <source>Variables</source>
        <translation>环境变量</translation>
    </message>
    <message>
        <source>Where a local model is, outside the project and Hugging Face&apos;s cache</source>
        <translation>本地模型的位置（不在项目和 Hugging Face 缓存中时）</translation>
    </message>
    <message>
        <source>Model folder</source>
        <translation>模型文件夹</translation>
    </message>
    <message>
        <source>Let it read .env files</source>
        <translation>允许读取 .env 文件</translation>
    </message>
    <message>
        <source>Allow it</source>
        <translation>允许</translation>
    </message>
    <message>
        <source>After the colon, add the embedder&apos;s name in that file.</source>
        <translation>请在冒号后加上嵌入器在该文件中的名称。</translation>
    </message>
    <message>
        <source>The file that defines the embedder</source>
        <translation>定义嵌入器的文件</translation>
    </message>
</context>
<context>
    <name>EntryReader</name>
    <message>
        <source>Select a row to read it</source>
        <translation>选择一行以阅读</translation>
    </message>
</context>
<context>
    <name>EraseDialog</name>
    <message>
        <source>Erase {0}</source>
        <translation>抹除 {0}</translation>
    </message>
    <message>
        <source>Delete</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Contents</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>Erase for good, from earlier undo files too</source>
        <translation>永久抹除，也从之前的撤销文件中抹除</translation>
    </message>
    <message>
        <source>Export first…</source>
        <translation>先导出…</translation>
    </message>
    <message>
        <source>Undo…</source>
        <translation>撤销…</translation>
    </message>
    <message>
        <source>Delete those undo files</source>
        <translation>删除这些撤销文件</translation>
    </message>
    <message>
        <source>Looking…</source>
        <translation>正在查找…</translation>
    </message>
    <message>
        <source>Database: {0}</source>
        <translation>数据库：{0}</translation>
    </message>
    <message>
        <source>Nothing of theirs was found</source>
        <translation>没有找到该用户的任何内容</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>{0} and {1}</source>
        <translation>{0} 和 {1}</translation>
    </message>
    <message>
        <source>Delete {0}</source>
        <translation>删除 {0}</translation>
    </message>
    <message>
        <source>Can&apos;t be read</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>No copy is kept of the {0}, and earlier undo files lose all of {1}. This can&apos;t be undone.</source>
        <translation>不会保留这 {0} 的任何副本，之前的撤销文件中 {1} 的全部内容也会被清除。此操作无法撤销。</translation>
    </message>
    <message>
        <source>Erase for good?</source>
        <translation>要永久抹除吗？</translation>
    </message>
    <message>
        <source>Erase for good</source>
        <translation>永久抹除</translation>
    </message>
    <message>
        <source>Erased {0}.</source>
        <translation>已抹除 {0}。</translation>
    </message>
    <message>
        <source>Deleted {0}.</source>
        <translation>已删除 {0}。</translation>
    </message>
    <message>
        <source>The rest had changed, or was not reached; erase this user again.</source>
        <translation>其余内容已有变化或尚未处理到；请再次抹除此用户。</translation>
    </message>
    <message>
        <source>Undo files that were cleared of their data: {0}.</source>
        <translation>已清除该用户数据的撤销文件：{0}。</translation>
    </message>
    <message>
        <source>Its undo file may still hold some of their data</source>
        <translation>其撤销文件中可能仍有该用户的部分数据</translation>
    </message>
    <message>
        <source>Change {0}</source>
        <translation>更改 {0}</translation>
    </message>
    <message>
        <source>Left: {0}</source>
        <translation>未删除：{0}</translation>
    </message>
    <message>
        <source>The changes that they record can then no longer be undone.</source>
        <translation>其中记录的更改将无法再撤销。</translation>
    </message>
    <message>
        <source>Delete those undo files?</source>
        <translation>要删除这些撤销文件吗？</translation>
    </message>
    <message>
        <source>Delete them</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Those undo files are deleted.</source>
        <translation>这些撤销文件已删除。</translation>
    </message>
</context>
<context>
    <name>ErasureList</name>
    <message>
        <source>THEIRS · {0}</source>
        <translation>属于该用户 · {0}</translation>
    </message>
    <message>
        <source>MAY BE THEIRS, OR HOLD THEIR WORDS: TICK TO DELETE · {0}</source>
        <translation>可能属于该用户，或含有其内容：勾选后删除 · {0}</translation>
    </message>
    <message>
        <source>THEIR WORDS MAY SURVIVE HERE TOO: NOT DELETED · {0}</source>
        <translation>这里也可能留有其内容：不会删除 · {0}</translation>
    </message>
    <message>
        <source>ticked</source>
        <translation>已勾选</translation>
    </message>
    <message>
        <source>not ticked</source>
        <translation>未勾选</translation>
    </message>
    <message>
        <source>Thread {0}</source>
        <translation>线程 {0}</translation>
    </message>
    <message>
        <source>{0}, with vectors</source>
        <translation>{0}，含向量</translation>
    </message>
</context>
<context>
    <name>Evidence</name>
    <message>
        <source>The tool reported success</source>
        <translation>工具报告成功</translation>
    </message>
    <message>
        <source>The call failed</source>
        <translation>调用失败</translation>
    </message>
    <message>
        <source>The call was refused</source>
        <translation>调用被拒绝</translation>
    </message>
    <message>
        <source>The call has no result</source>
        <translation>调用没有结果</translation>
    </message>
    <message>
        <source>It is waiting, or never ran</source>
        <translation>它正在等待，或从未执行</translation>
    </message>
    <message>
        <source>Seen as it happened</source>
        <translation>实时观测到</translation>
    </message>
    <message>
        <source>In the sandbox; your data is unchanged</source>
        <translation>发生在沙箱中；你的数据未被更改</translation>
    </message>
</context>
<context>
    <name>ExpiryChart</name>
    <message>
        <source>What expires when</source>
        <translation>过期时间分布</translation>
    </message>
    <message>
        <source>Expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>1 hour</source>
        <translation>1 小时</translation>
    </message>
    <message>
        <source>1 day</source>
        <translation>1 天</translation>
    </message>
    <message>
        <source>7 days</source>
        <translation>7 天</translation>
    </message>
    <message>
        <source>30 days</source>
        <translation>30 天</translation>
    </message>
    <message>
        <source>1 year</source>
        <translation>1 年</translation>
    </message>
    <message>
        <source>Later</source>
        <translation>更晚</translation>
    </message>
</context>
<context>
    <name>ExportDialog</name>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>The files of thread {0}.</source>
        <translation>线程 {0} 的文件。</translation>
    </message>
    <message>
        <source>All memories and conversations of {0}.</source>
        <translation>{0} 的所有记忆和对话。</translation>
    </message>
    <message>
        <source>The selected items.</source>
        <translation>所选的条目。</translation>
    </message>
    <message>
        <source>The items in and below {0}.</source>
        <translation>{0} 及其下的条目。</translation>
    </message>
    <message>
        <source>The whole Store.</source>
        <translation>整个 Store。</translation>
    </message>
    <message>
        <source>Secrets are not masked, and nothing is overwritten.</source>
        <translation>敏感信息不会被遮盖，也不会覆盖任何现有内容。</translation>
    </message>
    <message>
        <source>A folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>JSON Lines</source>
        <translation>JSON Lines</translation>
    </message>
    <message>
        <source>Destination</source>
        <translation>目标位置</translation>
    </message>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>No destination was given; type one, or browse.</source>
        <translation>未指定目标位置；请输入或浏览选择。</translation>
    </message>
    <message>
        <source>Exported {0} so far…</source>
        <translation>已导出 {0} 个…</translation>
    </message>
    <message>
        <source>Exported {0} to {1}.</source>
        <translation>已导出 {0} 个到 {1}。</translation>
    </message>
    <message>
        <source>Written as {0}</source>
        <translation>已写为 {0}</translation>
    </message>
    <message>
        <source>Export into</source>
        <translation>导出到</translation>
    </message>
</context>
<context>
    <name>Feed</name>
    <message>
        <source>Changed through the inspector</source>
        <translation>通过检查器更改</translation>
    </message>
    <message>
        <source>Looking for the call…</source>
        <translation>正在查找调用…</translation>
    </message>
    <message>
        <source>As found afterwards</source>
        <translation>事后所见</translation>
    </message>
    <message>
        <source>{0} possible authors</source>
        <translation>{0} 个可能的写入者</translation>
    </message>
    <message>
        <source>Removed outside any recorded run</source>
        <translation>在有记录的运行之外被删除</translation>
    </message>
    <message>
        <source>Not traced to a call</source>
        <translation>未追溯到调用</translation>
    </message>
    <message>
        <source>Outside any recorded run</source>
        <translation>不属于任何有记录的运行</translation>
    </message>
    <message>
        <source>version {0}</source>
        <translation>版本 {0}</translation>
    </message>
</context>
<context>
    <name>FilterBar</name>
    <message>
        <source>Namespace pattern</source>
        <translation>命名空间模式</translation>
    </message>
    <message>
        <source>All namespaces; * is any label</source>
        <translation>所有命名空间；* 代表任意一段</translation>
    </message>
    <message>
        <source>Filter memories</source>
        <translation>筛选记忆</translation>
    </message>
    <message>
        <source>Filter: words, category=billing, confidence&lt;0.3</source>
        <translation>筛选：词语、category=billing、confidence&lt;0.3</translation>
    </message>
    <message>
        <source>Words and &quot;whole phrases&quot; are looked for in keys and values.
Compare any field with = != &lt; &lt;= &gt; &gt;=, as in confidence&lt;0.3.
age&lt;1d, age&gt;30d, expires&lt;7d, expires=never and expires=past go by time.</source>
        <translation>词语和 &quot;完整短语&quot; 会在键和值中查找。
可用 = != &lt; &lt;= &gt; &gt;= 比较任意字段，如 confidence&lt;0.3。
age&lt;1d、age&gt;30d、expires&lt;7d、expires=never 和 expires=past 按时间筛选。</translation>
    </message>
    <message>
        <source>Any time</source>
        <translation>不限时间</translation>
    </message>
    <message>
        <source>In the last hour</source>
        <translation>最近一小时</translation>
    </message>
    <message>
        <source>In the last day</source>
        <translation>最近一天</translation>
    </message>
    <message>
        <source>In the last 7 days</source>
        <translation>最近 7 天</translation>
    </message>
    <message>
        <source>Over 30 days ago</source>
        <translation>30 天以前</translation>
    </message>
    <message>
        <source>Over a year ago</source>
        <translation>一年以前</translation>
    </message>
    <message>
        <source>Any expiry</source>
        <translation>不限过期时间</translation>
    </message>
    <message>
        <source>Expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>Within a day</source>
        <translation>一天之内</translation>
    </message>
    <message>
        <source>Within 7 days</source>
        <translation>7 天内过期</translation>
    </message>
    <message>
        <source>Never</source>
        <translation>永不</translation>
    </message>
    <message>
        <source>Expires</source>
        <translation>过期时间</translation>
    </message>
    <message>
        <source>Updated</source>
        <translation>更新时间</translation>
    </message>
</context>
<context>
    <name>FindBar</name>
    <message>
        <source>Find</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>Previous match</source>
        <translation>上一个匹配项</translation>
    </message>
    <message>
        <source>Next match</source>
        <translation>下一个匹配项</translation>
    </message>
    <message>
        <source>Close find</source>
        <translation>关闭查找</translation>
    </message>
    <message>
        <source>Go to line</source>
        <translation>转到行</translation>
    </message>
    <message>
        <source>{0} of {1}</source>
        <translation>{0} / {1}</translation>
    </message>
    <message>
        <source>{0} found</source>
        <translation>找到 {0} 个</translation>
    </message>
    <message>
        <source>No matches</source>
        <translation>没有匹配项</translation>
    </message>
</context>
<context>
    <name>FindingDetails</name>
    <message>
        <source>EVIDENCE</source>
        <translation>证据</translation>
    </message>
    <message>
        <source>Clean up…</source>
        <translation>清理…</translation>
    </message>
    <message>
        <source>Copy into the Store…</source>
        <translation>复制到 Store…</translation>
    </message>
    <message>
        <source>Embed…</source>
        <translation>生成向量…</translation>
    </message>
    <message>
        <source>WHY IT HAPPENS</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>THE FIX</source>
        <translation>解决办法</translation>
    </message>
    <message>
        <source>In thread “{0}”</source>
        <translation>在线程“{0}”中</translation>
    </message>
    <message>
        <source>Bring back</source>
        <translation>取消忽略</translation>
    </message>
    <message>
        <source>Dismiss for good</source>
        <translation>永久忽略</translation>
    </message>
</context>
<context>
    <name>Findings</name>
    <message>
        <source>Dismissed: {0}</source>
        <translation>已忽略：{0}</translation>
    </message>
</context>
<context>
    <name>Flows</name>
    <message>
        <source>Opening {0}…</source>
        <translation>正在打开 {0}…</translation>
    </message>
    <message>
        <source>Getting the demo ready. The first time, a real agent runs to write it…</source>
        <translation>正在准备演示。首次使用时会运行一个真实的智能体来生成数据…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Open a project folder</source>
        <translation>打开项目文件夹</translation>
    </message>
    <message>
        <source>Record a program</source>
        <translation>录制程序</translation>
    </message>
    <message>
        <source>Python programs (*.py)</source>
        <translation>Python 程序 (*.py)</translation>
    </message>
    <message>
        <source>Looking through {0}…</source>
        <translation>正在扫描 {0}…</translation>
    </message>
    <message>
        <source>Save the connection</source>
        <translation>保存连接</translation>
    </message>
    <message>
        <source>Saved {0}, without any password or key.</source>
        <translation>已保存 {0}，不含任何密码或密钥。</translation>
    </message>
    <message>
        <source>The keyring holds no password or key for these sources now.</source>
        <translation>密钥环中已没有这些数据源的密码或密钥。</translation>
    </message>
    <message>
        <source>Enter the key…</source>
        <translation>输入密钥…</translation>
    </message>
    <message>
        <source>Edit the connection…</source>
        <translation>编辑连接…</translation>
    </message>
</context>
<context>
    <name>FoldedPlace</name>
    <message>
        <source>Unfold {0}</source>
        <translation>展开 {0}</translation>
    </message>
</context>
<context>
    <name>Follower</name>
    <message>
        <source>Show what a running agent writes, as it happens</source>
        <translation>实时显示运行中的智能体写入的内容</translation>
    </message>
    <message>
        <source>Follow</source>
        <translation>跟踪</translation>
    </message>
    <message>
        <source>Refresh</source>
        <translation>刷新</translation>
    </message>
    <message>
        <source>Following · last change {0}</source>
        <translation>跟踪中 · 最近更改于 {0}</translation>
    </message>
    <message>
        <source>Read at {0}</source>
        <translation>读取于 {0}</translation>
    </message>
    <message>
        <source>Following · still trying: {0}</source>
        <translation>跟踪中 · 仍在重试：{0}</translation>
    </message>
</context>
<context>
    <name>Help</name>
    <message>
        <source>The three places</source>
        <translation>三个存储位置</translation>
    </message>
    <message>
        <source>Keyboard shortcuts</source>
        <translation>键盘快捷键</translation>
    </message>
    <message>
        <source>Add to the applications menu</source>
        <translation>添加到应用程序菜单</translation>
    </message>
    <message>
        <source>About Memory Inspector</source>
        <translation>关于 Memory Inspector</translation>
    </message>
    <message>
        <source>State: the thread&apos;s files</source>
        <translation>状态：线程的文件</translation>
    </message>
    <message>
        <source>Lives as long as its thread, in the checkpointer. Only that thread and its subagents see it.</source>
        <translation>保存在检查点保存器中，与线程同存。只有该线程及其子智能体可见。</translation>
    </message>
    <message>
        <source>Store: long-term memory</source>
        <translation>Store：长期记忆</translation>
    </message>
    <message>
        <source>Keeps an item until it is deleted or expires. Every thread with the same namespace sees it.</source>
        <translation>条目一直保留到被删除或过期。使用同一命名空间的所有线程都可见。</translation>
    </message>
    <message>
        <source>Disk: the workspace</source>
        <translation>磁盘：工作区</translation>
    </message>
    <message>
        <source>Keeps a file until it is deleted. Everything with the same folder sees it.</source>
        <translation>文件一直保留到被删除。使用同一文件夹的所有程序都可见。</translation>
    </message>
    <message>
        <source>When an agent calls write_file, the route that fits the path sends the text to one of them.</source>
        <translation>智能体调用 write_file 时，与路径匹配的路由会把文本送往其中一处。</translation>
    </message>
    <message>
        <source>Shows where a deepagents agent&apos;s writes went, and who can read them.

Free software under the MIT licence, built with Qt for Python. The Chinese is model-translated.</source>
        <translation>显示 deepagents 智能体的写入去了哪里，以及谁能读取。

基于 MIT 许可证的自由软件，使用 Qt for Python 构建。中文由模型翻译。</translation>
    </message>
    <message>
        <source>Added. To take it out again, delete {0}.</source>
        <translation>已添加。如需移除，请删除 {0}。</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>HistoryPanel</name>
    <message>
        <source>Changes</source>
        <translation>更改</translation>
    </message>
    <message>
        <source>HISTORY</source>
        <translation>历史</translation>
    </message>
    <message>
        <source>Kept for {0} days</source>
        <translation>保留 {0} 天</translation>
    </message>
    <message>
        <source>Whatever you delete or edit is listed here, and can be undone.</source>
        <translation>你的删除和编辑都会列在这里，并可撤销。</translation>
    </message>
    <message>
        <source>No changes yet</source>
        <translation>暂无更改</translation>
    </message>
    <message>
        <source>Undo…</source>
        <translation>撤销…</translation>
    </message>
    <message>
        <source>Delete its undo file…</source>
        <translation>删除其撤销文件…</translation>
    </message>
    <message>
        <source>{0}: {1}
It leaves the history, and can no longer be undone.</source>
        <translation>{0}：{1}
它将从历史中移除，且无法再撤销。</translation>
    </message>
    <message>
        <source>Delete this undo file?</source>
        <translation>要删除此撤销文件吗？</translation>
    </message>
    <message>
        <source>Delete it</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Days</source>
        <translation>天数</translation>
    </message>
    <message>
        <source>Older ones are deleted at once, and their changes can no longer be undone.</source>
        <translation>更早的撤销文件会立即删除，对应的更改将无法再撤销。</translation>
    </message>
    <message>
        <source>days</source>
        <translation>天</translation>
    </message>
    <message>
        <source>Keep undo files for</source>
        <translation>撤销文件保留时间</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
</context>
<context>
    <name>HistoryView</name>
    <message>
        <source>Choose a file or item in State, Store or Disk to see who wrote it and who read it.</source>
        <translation>在状态、Store 或磁盘中选择一个文件或条目，查看谁写过它、谁读过它。</translation>
    </message>
    <message>
        <source>Nothing to trace</source>
        <translation>没有可追溯的内容</translation>
    </message>
</context>
<context>
    <name>IdentityForm</name>
    <message>
        <source>User</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>It fills user_id in a namespace, and is the signed-in identity.</source>
        <translation>它会填入命名空间中的 user_id，也是已登录的身份。</translation>
    </message>
    <message>
        <source>Thread</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>Assistant id</source>
        <translation>助手 ID</translation>
    </message>
    <message>
        <source>Context</source>
        <translation>上下文</translation>
    </message>
    <message>
        <source>The context must be a JSON object, such as {0}.</source>
        <translation>上下文必须是 JSON 对象，如 {0}。</translation>
    </message>
    <message>
        <source>the open thread</source>
        <translation>当前线程</translation>
    </message>
</context>
<context>
    <name>IsolationBadge</name>
    <message>
        <source>isolated</source>
        <translation>已隔离</translation>
    </message>
    <message>
        <source>Run your code without an OS sandbox?</source>
        <translation>要在没有系统级沙箱的情况下运行你的代码吗？</translation>
    </message>
    <message>
        <source>Run it unprotected</source>
        <translation>无保护运行</translation>
    </message>
</context>
<context>
    <name>ItemDetails</name>
    <message>
        <source>Tree</source>
        <translation>树形</translation>
    </message>
    <message>
        <source>JSON</source>
        <translation>JSON</translation>
    </message>
    <message>
        <source>About</source>
        <translation>概况</translation>
    </message>
    <message>
        <source>History</source>
        <translation>历史</translation>
    </message>
    <message>
        <source>Access</source>
        <translation>访问</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Open the conversation</source>
        <translation>打开对话</translation>
    </message>
    <message>
        <source>Select a memory to read it</source>
        <translation>选择一条记忆以阅读</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>源码</translation>
    </message>
    <message>
        <source>{0} (inferred)</source>
        <translation>{0}（推断）</translation>
    </message>
    <message>
        <source>no one user, as far as the data tells</source>
        <translation>从数据来看，不属于某一个用户</translation>
    </message>
    <message>
        <source>the whole value</source>
        <translation>整个值</translation>
    </message>
    <message>
        <source>no, so a search by meaning misses it</source>
        <translation>否，因此按语义搜索找不到它</translation>
    </message>
    <message>
        <source>never</source>
        <translation>永不</translation>
    </message>
    <message>
        <source>Namespace</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>Owner</source>
        <translation>所有者</translation>
    </message>
    <message>
        <source>Updated</source>
        <translation>更新时间</translation>
    </message>
    <message>
        <source>Expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>Expires</source>
        <translation>过期时间</translation>
    </message>
    <message>
        <source>Embedded</source>
        <translation>已嵌入</translation>
    </message>
    <message>
        <source>Written by</source>
        <translation>写入者</translation>
    </message>
</context>
<context>
    <name>ItemList</name>
    <message>
        <source>Memories</source>
        <translation>记忆</translation>
    </message>
    <message>
        <source>selected</source>
        <translation>所选内容</translation>
    </message>
    <message>
        <source>Updated {0}</source>
        <translation>更新时间 {0}</translation>
    </message>
    <message>
        <source>Expiry {0}</source>
        <translation>过期时间 {0}</translation>
    </message>
    <message>
        <source>expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>in {0}</source>
        <translation>{0}后</translation>
    </message>
    <message>
        <source>never</source>
        <translation>永不</translation>
    </message>
    <message>
        <source>{0} ago</source>
        <translation>{0}前</translation>
    </message>
</context>
<context>
    <name>ItemsAndDiff</name>
    <message>
        <source>Changes</source>
        <translation>更改</translation>
    </message>
    <message>
        <source>Filter the list</source>
        <translation>筛选列表</translation>
    </message>
    <message>
        <source>Filter by name or by what happens</source>
        <translation>按名称或处理结果筛选</translation>
    </message>
    <message>
        <source>Nothing matches</source>
        <translation>没有匹配项</translation>
    </message>
</context>
<context>
    <name>JobDialog</name>
    <message>
        <source>Lock the database?</source>
        <translation>要锁定数据库吗？</translation>
    </message>
    <message>
        <source>Lock and continue</source>
        <translation>锁定并继续</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>Journey</name>
    <message>
        <source>unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>Path</source>
        <translation>路径</translation>
    </message>
    <message>
        <source>Route</source>
        <translation>路由</translation>
    </message>
    <message>
        <source>default</source>
        <translation>默认</translation>
    </message>
    <message>
        <source>directly</source>
        <translation>直接</translation>
    </message>
    <message>
        <source>Namespace</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Thread</source>
        <translation>线程</translation>
    </message>
</context>
<context>
    <name>KindChoice</name>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>JSON record</source>
        <translation>JSON 记录</translation>
    </message>
    <message>
        <source>Save as</source>
        <translation>保存为</translation>
    </message>
    <message>
        <source>What the agent&apos;s file tools read. Its key is a path, like /notes.md.</source>
        <translation>供智能体的文件工具读取。它的键是路径，如 /notes.md。</translation>
    </message>
    <message>
        <source>A JSON object, as store.get returns it.</source>
        <translation>一个 JSON 对象，与 store.get 返回的相同。</translation>
    </message>
</context>
<context>
    <name>LabDialog</name>
    <message>
        <source>Lab results</source>
        <translation>实验结果</translation>
    </message>
    <message>
        <source>For each row, a real agent writes three files to scratch storage, they are read back, and their SHA-256 hashes are compared. Your data isn&apos;t involved.</source>
        <translation>每一行都由真实的智能体向临时存储写入三个文件，再读回并比较 SHA-256 哈希。不涉及你的数据。</translation>
    </message>
    <message>
        <source>READ WITH</source>
        <translation>读取方式</translation>
    </message>
    <message>
        <source>EXPECTED</source>
        <translation>预期</translation>
    </message>
    <message>
        <source>OBSERVED</source>
        <translation>实测</translation>
    </message>
    <message>
        <source>Storage lab</source>
        <translation>存储实验室</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Running</source>
        <translation>运行中</translation>
    </message>
    <message>
        <source>Running {0} of {1}: {2}…</source>
        <translation>正在运行第 {0} 项，共 {1} 项：{2}…</translation>
    </message>
    <message>
        <source>{0} of {1} as expected. Pick a row to see its hashes.</source>
        <translation>{1} 项中有 {0} 项符合预期。选择一行可查看其哈希。</translation>
    </message>
    <message>
        <source>{0} in thread {1}: wrote {2}, read {3}</source>
        <translation>线程 {1} 中的 {0}：写入 {2}，读到 {3}</translation>
    </message>
    <message>
        <source>nothing</source>
        <translation>无</translation>
    </message>
</context>
<context>
    <name>LabTable</name>
    <message>
        <source>as expected</source>
        <translation>符合预期</translation>
    </message>
    <message>
        <source>not as expected</source>
        <translation>不符合预期</translation>
    </message>
</context>
<context>
    <name>Lanes</name>
    <message>
        <source>Write</source>
        <translation>写入</translation>
    </message>
    <message>
        <source>Checkpoint step</source>
        <translation>检查点步骤</translation>
    </message>
    <message>
        <source>subagent: {0}</source>
        <translation>子智能体：{0}</translation>
    </message>
</context>
<context>
    <name>Loader</name>
    <message>
        <source>Loading…</source>
        <translation>正在加载…</translation>
    </message>
</context>
<context>
    <name>LongPanel</name>
    <message>
        <source>{0}: {1} of {2}</source>
        <translation>{0}：{1} / {2}</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>The data may have changed.</source>
        <translation>数据可能已更改。</translation>
    </message>
    <message>
        <source>Read again</source>
        <translation>重新读取</translation>
    </message>
</context>
<context>
    <name>MainWindow</name>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Selection</source>
        <translation>选择(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Go</source>
        <translation>转到(&amp;G)</translation>
    </message>
    <message>
        <source>&amp;Replay</source>
        <translation>回放(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Tools</source>
        <translation>工具(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
</context>
<context>
    <name>MarkdownView</name>
    <message>
        <source>Markdown preview</source>
        <translation>Markdown 预览</translation>
    </message>
</context>
<context>
    <name>MeaningBar</name>
    <message>
        <source>By meaning</source>
        <translation>按语义</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>More like this</source>
        <translation>相似条目</translation>
    </message>
    <message>
        <source>Near-duplicates</source>
        <translation>近似重复</translation>
    </message>
    <message>
        <source>Question to recall for</source>
        <translation>用于召回的问题</translation>
    </message>
    <message>
        <source>What would the agent recall for… (Enter)</source>
        <translation>智能体会为这个问题召回什么…（回车）</translation>
    </message>
    <message>
        <source>Limit</source>
        <translation>数量上限</translation>
    </message>
    <message>
        <source>Likeness</source>
        <translation>相似度</translation>
    </message>
    <message>
        <source>What store.search would return, and what it would miss</source>
        <translation>store.search 会返回什么，又会漏掉什么</translation>
    </message>
    <message>
        <source>Items of one namespace whose vectors are nearly the same</source>
        <translation>同一命名空间中向量几乎相同的条目</translation>
    </message>
    <message>
        <source>Select a memory, then click this again</source>
        <translation>请先选择一条记忆，再点击这里</translation>
    </message>
    <message>
        <source>Choose the embedder…</source>
        <translation>选择嵌入器…</translation>
    </message>
    <message>
        <source>Allow it…</source>
        <translation>允许…</translation>
    </message>
    <message>
        <source>The embedder needs {0}.</source>
        <translation>嵌入器需要 {0}。</translation>
    </message>
    <message>
        <source>The agent gets {0} item.</source>
        <translation>智能体会得到 {0} 个条目。</translation>
    </message>
    <message>
        <source>The agent gets {0} items.</source>
        <translation>智能体会得到 {0} 个条目。</translation>
    </message>
    <message>
        <source>Show what it misses</source>
        <translation>显示漏掉的内容</translation>
    </message>
    <message>
        <source>It doesn&apos;t get those below the line.</source>
        <translation>分隔线以下的它得不到。</translation>
    </message>
    <message>
        <source>Without a vector, and so never returned: {0}.</source>
        <translation>没有向量、永远不会被返回：{0}。</translation>
    </message>
    <message>
        <source>Embed…</source>
        <translation>生成向量…</translation>
    </message>
    <message>
        <source>The embedder matches the stored vectors.</source>
        <translation>嵌入器与已存向量一致。</translation>
    </message>
    <message>
        <source>{0} group.</source>
        <translation>{0} 组。</translation>
    </message>
    <message>
        <source>{0} groups.</source>
        <translation>{0} 组。</translation>
    </message>
    <message>
        <source>A score is the likeness to the first item of its group.</source>
        <translation>得分是与该组第一个条目的相似度。</translation>
    </message>
    <message>
        <source>None are this alike; try a lower likeness.</source>
        <translation>没有这么相似的条目；请试试更低的相似度。</translation>
    </message>
</context>
<context>
    <name>MemoriesPage</name>
    <message>
        <source>Columns</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Add…</source>
        <translation>添加…</translation>
    </message>
    <message>
        <source>Compare…</source>
        <translation>对比…</translation>
    </message>
    <message>
        <source>Import…</source>
        <translation>导入…</translation>
    </message>
    <message>
        <source>Memories are the items of a Store. Add its SQLite file or database URL.</source>
        <translation>记忆就是 Store 中的条目。请添加其 SQLite 文件或数据库 URL。</translation>
    </message>
    <message>
        <source>Add a source…</source>
        <translation>添加数据源…</translation>
    </message>
    <message>
        <source>No Store is open</source>
        <translation>未打开 Store</translation>
    </message>
    <message>
        <source>Can&apos;t use that filter</source>
        <translation>无法使用该筛选条件</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>No memories here</source>
        <translation>这里没有记忆</translation>
    </message>
    <message>
        <source>Add a memory…</source>
        <translation>添加记忆…</translation>
    </message>
    <message>
        <source>Clear the filter</source>
        <translation>清除筛选</translation>
    </message>
    <message>
        <source>Nothing matches</source>
        <translation>没有匹配项</translation>
    </message>
    <message>
        <source>Sort by</source>
        <translation>排序方式</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Only {0}</source>
        <translation>只看 {0}</translation>
    </message>
    <message>
        <source>Only its namespace</source>
        <translation>只看其命名空间</translation>
    </message>
</context>
<context>
    <name>Menus</name>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Reveal secrets</source>
        <translation>显示敏感信息</translation>
    </message>
    <message>
        <source>Show the timeline</source>
        <translation>显示时间线</translation>
    </message>
    <message>
        <source>Show the details panel</source>
        <translation>显示详情面板</translation>
    </message>
    <message>
        <source>Show or hide the details panel</source>
        <translation>显示或隐藏详情面板</translation>
    </message>
    <message>
        <source>Follow the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>Copy path</source>
        <translation>复制路径</translation>
    </message>
    <message>
        <source>Copy name or id</source>
        <translation>复制名称或 ID</translation>
    </message>
    <message>
        <source>Select a thread, step, namespace or file first</source>
        <translation>请先选择线程、步骤、命名空间或文件</translation>
    </message>
</context>
<context>
    <name>NamespaceList</name>
    <message>
        <source>Expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>Within 7 days</source>
        <translation>7 天内过期</translation>
    </message>
    <message>
        <source>No TTL</source>
        <translation>无 TTL</translation>
    </message>
    <message>
        <source>Will expire</source>
        <translation>将会过期</translation>
    </message>
    <message>
        <source>Namespace</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>Double-click to look inside.</source>
        <translation>双击查看其中内容。</translation>
    </message>
    <message>
        <source>Items directly here</source>
        <translation>直属条目</translation>
    </message>
</context>
<context>
    <name>NamespaceTree</name>
    <message>
        <source>Namespace tree</source>
        <translation>命名空间树</translation>
    </message>
    <message>
        <source>{0} expired</source>
        <translation>{0} 过期</translation>
    </message>
    <message>
        <source>{0} item</source>
        <translation>{0} 个条目</translation>
    </message>
    <message>
        <source>{0} items</source>
        <translation>{0} 个条目</translation>
    </message>
    <message>
        <source>Show next {0} of {1}</source>
        <translation>显示后 {0} 个（共 {1} 个）</translation>
    </message>
    <message>
        <source>All memories</source>
        <translation>全部记忆</translation>
    </message>
    <message>
        <source>any</source>
        <translation>任意</translation>
    </message>
</context>
<context>
    <name>Neighbours</name>
    <message>
        <source>created</source>
        <translation>已创建</translation>
    </message>
    <message>
        <source>deleted</source>
        <translation>已删除</translation>
    </message>
</context>
<context>
    <name>NodeList</name>
    <message>
        <source>Large tool results and old messages that the agent moved out of its context by itself.</source>
        <translation>智能体自行从上下文中转存的大型工具结果和旧消息。</translation>
    </message>
    <message>
        <source>sandbox</source>
        <translation>沙箱</translation>
    </message>
    <message>
        <source>{0} expired</source>
        <translation>{0} 过期</translation>
    </message>
    <message>
        <source>expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>{0} left</source>
        <translation>剩 {0}</translation>
    </message>
    <message>
        <source>Show next {0} of {1}</source>
        <translation>显示后 {0} 个（共 {1} 个）</translation>
    </message>
    <message>
        <source>Show previous {0}</source>
        <translation>显示前 {0} 个</translation>
    </message>
    <message>
        <source>MOVED OUT OF THE CONTEXT</source>
        <translation>已移出上下文</translation>
    </message>
    <message>
        <source>added</source>
        <translation>已添加</translation>
    </message>
    <message>
        <source>modified</source>
        <translation>已修改</translation>
    </message>
    <message>
        <source>deleted</source>
        <translation>已删除</translation>
    </message>
    <message>
        <source>expired {0}, but agents can still read it</source>
        <translation>已于 {0} 过期，但智能体仍可读取</translation>
    </message>
    <message>
        <source>expires {0}</source>
        <translation>将于 {0} 过期</translation>
    </message>
    <message>
        <source>no TTL: never expires</source>
        <translation>无 TTL：永不过期</translation>
    </message>
    <message>
        <source>{0} entry</source>
        <translation>{0} 项</translation>
    </message>
    <message>
        <source>{0} entries</source>
        <translation>{0} 项</translation>
    </message>
    <message>
        <source>in the sandbox only</source>
        <translation>仅在沙箱中</translation>
    </message>
    <message>
        <source>its contents at this moment can&apos;t be known</source>
        <translation>无法得知它此刻的内容</translation>
    </message>
    <message>
        <source>link to {0}</source>
        <translation>链接到 {0}</translation>
    </message>
</context>
<context>
    <name>Options</name>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
    <message>
        <source>Match case</source>
        <translation>区分大小写</translation>
    </message>
    <message>
        <source>Regex</source>
        <translation>正则</translation>
    </message>
    <message>
        <source>The text is a regular expression</source>
        <translation>将文本视为正则表达式</translation>
    </message>
    <message>
        <source>Earlier versions</source>
        <translation>早期版本</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>筛选</translation>
    </message>
    <message>
        <source>Filter Store items</source>
        <translation>筛选 Store 条目</translation>
    </message>
    <message>
        <source>Namespace</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>Field</source>
        <translation>字段</translation>
    </message>
    <message>
        <source>kind=note, or just a name</source>
        <translation>kind=note，或只填名称</translation>
    </message>
    <message>
        <source>Age</source>
        <translation>时长</translation>
    </message>
    <message>
        <source>7d, 12h, 30m</source>
        <translation>7d、12h、30m</translation>
    </message>
    <message>
        <source>Older or newer</source>
        <translation>早于或晚于</translation>
    </message>
    <message>
        <source>Older than</source>
        <translation>超过</translation>
    </message>
    <message>
        <source>Newer than</source>
        <translation>不到</translation>
    </message>
    <message>
        <source>Any</source>
        <translation>不限</translation>
    </message>
    <message>
        <source>Expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>Will expire</source>
        <translation>将会过期</translation>
    </message>
    <message>
        <source>Expiry</source>
        <translation>过期</translation>
    </message>
    <message>
        <source>Never expires</source>
        <translation>永不过期</translation>
    </message>
</context>
<context>
    <name>OriginFeed</name>
    <message>
        <source>this inspector</source>
        <translation>本程序</translation>
    </message>
    <message>
        <source>not decided</source>
        <translation>无法确定</translation>
    </message>
    <message>
        <source>no recorded run</source>
        <translation>没有运行记录</translation>
    </message>
</context>
<context>
    <name>OverviewPanel</name>
    <message>
        <source>Namespaces</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>Up one level</source>
        <translation>上一级</translation>
    </message>
    <message>
        <source>Filter namespaces</source>
        <translation>筛选命名空间</translation>
    </message>
    <message>
        <source>Clear the selection</source>
        <translation>清除选择</translation>
    </message>
    <message>
        <source>Not updated for</source>
        <translation>未更新时长</translation>
    </message>
    <message>
        <source>Delete the namespace…</source>
        <translation>删除命名空间…</translation>
    </message>
    <message>
        <source>The Store can&apos;t be cleaned up</source>
        <translation>无法清理此 Store</translation>
    </message>
    <message>
        <source>WHAT EXPIRES WHEN</source>
        <translation>过期时间分布</translation>
    </message>
    <message>
        <source>Delete old items…</source>
        <translation>删除旧条目…</translation>
    </message>
    <message>
        <source>Clean up</source>
        <translation>清理</translation>
    </message>
    <message>
        <source>All namespaces</source>
        <translation>所有命名空间</translation>
    </message>
    <message>
        <source>This connection is marked as never writable: you can preview, but not delete.</source>
        <translation>此连接已标记为禁止写入：可以预览，但不能删除。</translation>
    </message>
    <message>
        <source>This Store has no TTL, so clean it up by age.</source>
        <translation>此 Store 没有 TTL，请按时长清理。</translation>
    </message>
    <message>
        <source>Left behind by deleted items: {0}.</source>
        <translation>已删除条目的残留：{0}。</translation>
    </message>
    <message>
        <source>Delete leftovers…</source>
        <translation>删除残留…</translation>
    </message>
    <message>
        <source>Most expired first; filter to reach the other {0}</source>
        <translation>过期最多的排在前面；其余 {0} 个请通过筛选查找</translation>
    </message>
    <message>
        <source>Look in all namespaces</source>
        <translation>在所有命名空间中查找</translation>
    </message>
    <message>
        <source>No namespace matches</source>
        <translation>没有匹配的命名空间</translation>
    </message>
    <message>
        <source>Nothing is stored here</source>
        <translation>这里没有存储任何内容</translation>
    </message>
    <message>
        <source>These act on {0} and all below it. Each shows a preview first.</source>
        <translation>这些操作作用于 {0} 及其下所有内容，都会先显示预览。</translation>
    </message>
    <message>
        <source>These act on the whole Store. Each shows a preview first.</source>
        <translation>这些操作作用于整个 Store，都会先显示预览。</translation>
    </message>
    <message>
        <source>The filter doesn&apos;t narrow them; selecting a row does.</source>
        <translation>筛选不会缩小这些操作的范围；选中一行才会。</translation>
    </message>
    <message>
        <source>Delete {0} expired…</source>
        <translation>删除 {0} 个过期条目…</translation>
    </message>
    <message>
        <source>Nothing has expired</source>
        <translation>没有过期条目</translation>
    </message>
</context>
<context>
    <name>Pages</name>
    <message>
        <source>Save…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>Source text</source>
        <translation>源文本</translation>
    </message>
    <message>
        <source>Differences</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>No line diff</source>
        <translation>无法逐行比较</translation>
    </message>
    <message>
        <source>Secrets are showing.</source>
        <translation>敏感信息已显示。</translation>
    </message>
    <message>
        <source>Secrets are masked.</source>
        <translation>敏感信息已遮盖。</translation>
    </message>
    <message>
        <source>Mask</source>
        <translation>遮盖</translation>
    </message>
    <message>
        <source>Reveal</source>
        <translation>显示</translation>
    </message>
    <message>
        <source>Save the stored value…</source>
        <translation>保存存储的值…</translation>
    </message>
    <message>
        <source>Can&apos;t be read</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>Unknown version</source>
        <translation>未知版本</translation>
    </message>
    <message>
        <source>No such entry</source>
        <translation>没有此项</translation>
    </message>
    <message>
        <source>Masked</source>
        <translation>已遮盖</translation>
    </message>
</context>
<context>
    <name>PairList</name>
    <message>
        <source>no such write</source>
        <translation>无此写入</translation>
    </message>
    <message>
        <source>moved</source>
        <translation>位置改变</translation>
    </message>
    <message>
        <source>same</source>
        <translation>相同</translation>
    </message>
    <message>
        <source>can&apos;t tell</source>
        <translation>无法判断</translation>
    </message>
</context>
<context>
    <name>Pane</name>
    <message>
        <source>Next pane</source>
        <translation>下一个窗格</translation>
    </message>
    <message>
        <source>Maximise {0}</source>
        <translation>最大化 {0}</translation>
    </message>
    <message>
        <source>now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>Can&apos;t be read</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>other paths</source>
        <translation>其他路径</translation>
    </message>
    <message>
        <source>The agent&apos;s paths that lead here:</source>
        <translation>通往这里的智能体路径：</translation>
    </message>
    <message>
        <source>{0} file</source>
        <translation>{0} 个文件</translation>
    </message>
    <message>
        <source>{0} files</source>
        <translation>{0} 个文件</translation>
    </message>
    <message>
        <source>This thread&apos;s own files</source>
        <translation>此线程自己的文件</translation>
    </message>
    <message>
        <source>The agent&apos;s workspace folder</source>
        <translation>智能体的工作区文件夹</translation>
    </message>
    <message>
        <source>Shared across threads</source>
        <translation>跨线程共享</translation>
    </message>
</context>
<context>
    <name>Panel</name>
    <message>
        <source>Show the stored bytes</source>
        <translation>显示存储的字节</translation>
    </message>
</context>
<context>
    <name>PeoplePanel</name>
    <message>
        <source>Filter users</source>
        <translation>筛选用户</translation>
    </message>
    <message>
        <source>Filter by id</source>
        <translation>按 ID 筛选</translation>
    </message>
    <message>
        <source>Sort users</source>
        <translation>用户排序</translation>
    </message>
    <message>
        <source>People</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>Users are found in a checkpointer or a Store. Add its SQLite file or database URL.</source>
        <translation>用户信息来自检查点保存器或 Store。请添加其 SQLite 文件或数据库 URL。</translation>
    </message>
    <message>
        <source>Add a source…</source>
        <translation>添加数据源…</translation>
    </message>
    <message>
        <source>No database is open</source>
        <translation>未打开数据库</translation>
    </message>
    <message>
        <source>Finding the users…</source>
        <translation>正在查找用户…</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Read again</source>
        <translation>重新读取</translation>
    </message>
    <message>
        <source>Stopped before every figure was known.</source>
        <translation>在得出所有数字之前已停止。</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Under no one user: {0}</source>
        <translation>不属于任何单个用户：{0}</translation>
    </message>
    <message>
        <source>No user matches</source>
        <translation>没有匹配的用户</translation>
    </message>
    <message>
        <source>No thread&apos;s metadata has a user_id, and no label of a namespace looks like a user. If one is, name it in File › Edit the connection… › Users, with a pattern like memories.{user_id}.</source>
        <translation>没有线程的元数据含有 user_id，也没有命名空间的标签看起来像用户。如果确实有，请在“文件 › 编辑连接… › 用户”中用 memories.{user_id} 这样的模式指明。</translation>
    </message>
    <message>
        <source>No user is known</source>
        <translation>没有已知的用户</translation>
    </message>
    <message>
        <source>Last active first</source>
        <translation>最近活跃的在前</translation>
    </message>
    <message>
        <source>Most memories first</source>
        <translation>记忆最多的在前</translation>
    </message>
    <message>
        <source>Largest first</source>
        <translation>最大的在前</translation>
    </message>
    <message>
        <source>Gravest findings first</source>
        <translation>问题最严重的在前</translation>
    </message>
    <message>
        <source>By id</source>
        <translation>按 ID</translation>
    </message>
</context>
<context>
    <name>PersonList</name>
    <message>
        <source>{0} finding</source>
        <translation>{0} 个问题</translation>
    </message>
    <message>
        <source>{0} findings</source>
        <translation>{0} 个问题</translation>
    </message>
</context>
<context>
    <name>PictureView</name>
    <message>
        <source>Image</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>{0} × {1} pixels</source>
        <translation>{0} × {1} 像素</translation>
    </message>
</context>
<context>
    <name>Placeholder</name>
    <message>
        <source>Loading…</source>
        <translation>正在加载…</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Can&apos;t be read</source>
        <translation>无法读取</translation>
    </message>
</context>
<context>
    <name>Player</name>
    <message>
        <source>as of step {0}</source>
        <translation>第 {0} 步时</translation>
    </message>
    <message>
        <source>replay</source>
        <translation>回放</translation>
    </message>
    <message>
        <source>sandbox, after write {0}</source>
        <translation>沙箱，第 {0} 次写入后</translation>
    </message>
</context>
<context>
    <name>PreviewList</name>
    <message>
        <source>THREAD</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>FIRST MESSAGE</source>
        <translation>首条消息</translation>
    </message>
    <message>
        <source>SIZE</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>LAST ACTIVE</source>
        <translation>最近活动</translation>
    </message>
    <message>
        <source>NAMESPACE AND KEY</source>
        <translation>命名空间和键</translation>
    </message>
    <message>
        <source>TEXT</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>ticked</source>
        <translation>已勾选</translation>
    </message>
    <message>
        <source>not ticked</source>
        <translation>未勾选</translation>
    </message>
    <message>
        <source>UPDATED</source>
        <translation>更新时间</translation>
    </message>
    <message>
        <source>EXPIRES</source>
        <translation>过期时间</translation>
    </message>
    <message>
        <source>Loading…</source>
        <translation>正在加载…</translation>
    </message>
    <message>
        <source>Updated {0}</source>
        <translation>更新时间 {0}</translation>
    </message>
    <message>
        <source>Expiry {0}</source>
        <translation>过期时间 {0}</translation>
    </message>
    <message>
        <source>{0} ago</source>
        <translation>{0}前</translation>
    </message>
    <message>
        <source>in {0}</source>
        <translation>{0}后</translation>
    </message>
</context>
<context>
    <name>PreviewPane</name>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>Filter the preview</source>
        <translation>筛选预览</translation>
    </message>
    <message>
        <source>Filter by words or fields</source>
        <translation>按词语或字段筛选</translation>
    </message>
    <message>
        <source>Tick only these</source>
        <translation>只勾选这些</translation>
    </message>
    <message>
        <source>Tick all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>Untick all</source>
        <translation>全不选</translation>
    </message>
    <message>
        <source>Nothing matches</source>
        <translation>没有匹配项</translation>
    </message>
    <message>
        <source>{0} of {1} ticked · {2}</source>
        <translation>已勾选 {0} / {1} · {2}</translation>
    </message>
    <message>
        <source>The filter hides {0} of the ticked.</source>
        <translation>筛选隐藏了 {0} 个已勾选的项。</translation>
    </message>
</context>
<context>
    <name>ProfilePanel</name>
    <message>
        <source>Memories</source>
        <translation>记忆</translation>
    </message>
    <message>
        <source>Threads</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>Last active</source>
        <translation>最近活跃</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Findings</source>
        <translation>诊断结果</translation>
    </message>
    <message>
        <source>What the agent knows</source>
        <translation>智能体知道的内容</translation>
    </message>
    <message>
        <source>Threads, findings and sharing</source>
        <translation>线程、问题和共享</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>WHAT THE AGENT KNOWS</source>
        <translation>智能体知道的内容</translation>
    </message>
    <message>
        <source>Show their threads</source>
        <translation>显示其线程</translation>
    </message>
    <message>
        <source>Show their activity</source>
        <translation>显示其活动</translation>
    </message>
    <message>
        <source>Copy the id</source>
        <translation>复制 ID</translation>
    </message>
    <message>
        <source>Select a user</source>
        <translation>请选择一个用户</translation>
    </message>
    <message>
        <source>Inferred from the namespaces; no thread&apos;s metadata names this user</source>
        <translation>根据命名空间推断；没有线程的元数据提到此用户</translation>
    </message>
    <message>
        <source>Named by metadata, a route or a pattern</source>
        <translation>由元数据、路由或模式指明</translation>
    </message>
    <message>
        <source>Read all their memories</source>
        <translation>查看其全部记忆</translation>
    </message>
    <message>
        <source>{0} ago</source>
        <translation>{0}前</translation>
    </message>
    <message>
        <source>Their memories take {0} with their vectors, and their threads {1}.</source>
        <translation>其记忆连同向量占 {0}，其线程占 {1}。</translation>
    </message>
    <message>
        <source>Show what takes the space</source>
        <translation>显示空间被什么占用</translation>
    </message>
    <message>
        <source>Show what the doctor found</source>
        <translation>显示诊断发现的问题</translation>
    </message>
    <message>
        <source>No namespace of the Store is theirs.</source>
        <translation>Store 中没有属于该用户的命名空间。</translation>
    </message>
    <message>
        <source>{0} · {1} expired</source>
        <translation>{0} · {1} 过期</translation>
    </message>
    <message>
        <source>{0} more in Memories</source>
        <translation>“记忆”中还有 {0} 个</translation>
    </message>
    <message>
        <source>Show {0} more</source>
        <translation>再显示 {0} 个</translation>
    </message>
    <message>
        <source>expired</source>
        <translation>已过期</translation>
    </message>
    <message>
        <source>Not checked yet.</source>
        <translation>尚未检查。</translation>
    </message>
    <message>
        <source>The doctor found nothing.</source>
        <translation>诊断没有发现问题。</translation>
    </message>
    <message>
        <source>Shared with others</source>
        <translation>与他人共享</translation>
    </message>
    <message>
        <source>Nothing, as far as the threads show.</source>
        <translation>从线程来看，没有。</translation>
    </message>
    <message>
        <source>{0} and {1} more</source>
        <translation>{0} 及另外 {1} 个</translation>
    </message>
    <message>
        <source>One thread, with {0}</source>
        <translation>与 {0} 共用一个线程</translation>
    </message>
    <message>
        <source>Their own, and also used by {0}</source>
        <translation>属于该用户，但 {0} 也在使用</translation>
    </message>
    <message>
        <source>Used by them, but it belongs to {0}</source>
        <translation>该用户在使用，但它属于 {0}</translation>
    </message>
    <message>
        <source>Written to; shared with {0}</source>
        <translation>写入过；与 {0} 共享</translation>
    </message>
    <message>
        <source>Loaded; shared with {0}</source>
        <translation>加载过；与 {0} 共享</translation>
    </message>
</context>
<context>
    <name>ProgramInput</name>
    <message>
        <source>Program file</source>
        <translation>程序文件</translation>
    </message>
    <message>
        <source>A .py file, or drop one on the window</source>
        <translation>.py 文件，也可以拖到窗口上</translation>
    </message>
    <message>
        <source>Arguments</source>
        <translation>参数</translation>
    </message>
    <message>
        <source>The program&apos;s Python</source>
        <translation>程序所用的 Python</translation>
    </message>
    <message>
        <source>Python: found by itself</source>
        <translation>Python：自动查找</translation>
    </message>
    <message>
        <source>Other folders</source>
        <translation>其他文件夹</translation>
    </message>
    <message>
        <source>Other folders that it may read</source>
        <translation>它可以读取的其他文件夹</translation>
    </message>
    <message>
        <source>Choose a program…</source>
        <translation>选择程序…</translation>
    </message>
    <message>
        <source>Add a folder…</source>
        <translation>添加文件夹…</translation>
    </message>
    <message>
        <source>It runs as it is, on copies of your data. Allow its model&apos;s host and key under Agent.</source>
        <translation>程序按原样运行，使用的是你的数据的副本。请在“智能体”中允许其模型的主机和密钥。</translation>
    </message>
    <message>
        <source>No program is chosen; choose a .py file, or drop one on the window.</source>
        <translation>尚未选择程序；请选择一个 .py 文件，或把它拖到窗口上。</translation>
    </message>
    <message>
        <source>The arguments end in an open quote or a backslash; correct them.</source>
        <translation>参数以未闭合的引号或反斜杠结尾；请更正。</translation>
    </message>
    <message>
        <source>Choose a program</source>
        <translation>选择程序</translation>
    </message>
    <message>
        <source>Python programs (*.py)</source>
        <translation>Python 程序 (*.py)</translation>
    </message>
    <message>
        <source>Choose a folder</source>
        <translation>选择文件夹</translation>
    </message>
</context>
<context>
    <name>ProgressBar</name>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
</context>
<context>
    <name>ProjectDialog</name>
    <message>
        <source>Open {0}</source>
        <translation>打开 {0}</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Found by reading {0}. None of its code was run, and nothing was connected to.</source>
        <translation>以下内容通过读取 {0} 找到。未运行其中任何代码，也未建立任何连接。</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Add as a workspace</source>
        <translation>添加为工作区</translation>
    </message>
    <message>
        <source>Keep what is open</source>
        <translation>保留已打开的内容</translation>
    </message>
    <message>
        <source>SAVED CONNECTIONS</source>
        <translation>已保存的连接</translation>
    </message>
    <message>
        <source>DATABASES</source>
        <translation>数据库</translation>
    </message>
    <message>
        <source>ON THE NETWORK: CONNECTED TO ONLY IF YOU TICK THEM</source>
        <translation>网络数据源：勾选后才会连接</translation>
    </message>
    <message>
        <source>FOLDERS ON DISK</source>
        <translation>磁盘上的文件夹</translation>
    </message>
    <message>
        <source>No checkpointer or Store was found here. Choose Edit to give its file or URL.</source>
        <translation>这里未找到检查点保存器或 Store。请选择“编辑”来指定其文件或 URL。</translation>
    </message>
    <message>
        <source>No checkpointer or Store was found here. Open it, and run its agent to see its writes.</source>
        <translation>这里没有找到检查点保存器或 Store。打开它并运行其智能体，即可看到写入。</translation>
    </message>
    <message>
        <source>Agent</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>{0}  (a program to record)</source>
        <translation>{0}  （可录制的程序）</translation>
    </message>
    <message>
        <source>Interpreter</source>
        <translation>解释器</translation>
    </message>
    <message>
        <source>AGENT, FOR SANDBOX RUNS</source>
        <translation>智能体（用于沙箱运行）</translation>
    </message>
</context>
<context>
    <name>PromptInput</name>
    <message>
        <source>What should the agent do?</source>
        <translation>要让智能体做什么？</translation>
    </message>
    <message>
        <source>Model</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>provider:model, or empty for the agent&apos;s own</source>
        <translation>provider:model，留空则用智能体自带的</translation>
    </message>
    <message>
        <source>OpenAI-compatible URL (optional)</source>
        <translation>兼容 OpenAI 的 URL（可选）</translation>
    </message>
    <message>
        <source>Variable that holds its key</source>
        <translation>存有其密钥的变量</translation>
    </message>
    <message>
        <source>Allow the model&apos;s API key in the Agent tab.</source>
        <translation>请在“智能体”标签页中允许模型的 API 密钥。</translation>
    </message>
    <message>
        <source>The prompt is empty; type what the agent should do.</source>
        <translation>提示词为空；请输入要智能体做的事。</translation>
    </message>
</context>
<context>
    <name>RawStatePanel</name>
    <message>
        <source>Fields</source>
        <translation>字段</translation>
    </message>
    <message>
        <source>Raw state</source>
        <translation>原始状态</translation>
    </message>
    <message>
        <source>Reveal secrets</source>
        <translation>显示敏感信息</translation>
    </message>
    <message>
        <source>As JSON</source>
        <translation>JSON 格式</translation>
    </message>
    <message>
        <source>Open as JSON</source>
        <translation>以 JSON 打开</translation>
    </message>
</context>
<context>
    <name>RecordTree</name>
    <message>
        <source>Record</source>
        <translation>录制</translation>
    </message>
</context>
<context>
    <name>RemedyButtons</name>
    <message>
        <source>Set and run again</source>
        <translation>设置并重新运行</translation>
    </message>
    <message>
        <source>its value</source>
        <translation>它的值</translation>
    </message>
    <message>
        <source>empty: from your environment</source>
        <translation>留空：取自你的环境</translation>
    </message>
    <message>
        <source>Value of {0}</source>
        <translation>{0} 的值</translation>
    </message>
    <message>
        <source>Record it as a program…</source>
        <translation>作为程序录制…</translation>
    </message>
    <message>
        <source>Set the user and assistant…</source>
        <translation>设置用户和助手…</translation>
    </message>
    <message>
        <source>Choose another Python…</source>
        <translation>选择其他 Python…</translation>
    </message>
    <message>
        <source>Allow .env files and run again</source>
        <translation>允许 .env 文件并重新运行</translation>
    </message>
    <message>
        <source>Double the memory and run again</source>
        <translation>内存加倍并重新运行</translation>
    </message>
    <message>
        <source>Double the time and run again</source>
        <translation>时间加倍并重新运行</translation>
    </message>
    <message>
        <source>Allow {0} and run again</source>
        <translation>允许 {0} 并重新运行</translation>
    </message>
</context>
<context>
    <name>ResultList</name>
    <message>
        <source>+{0} lines</source>
        <translation>另有 {0} 行</translation>
    </message>
    <message>
        <source>Chat</source>
        <translation>对话</translation>
    </message>
</context>
<context>
    <name>RouteEditor</name>
    <message>
        <source>Routes</source>
        <translation>路由</translation>
    </message>
    <message>
        <source>Add a route</source>
        <translation>添加路由</translation>
    </message>
    <message>
        <source>Two routes have the prefix {0}; remove one of them.</source>
        <translation>有两条路由的前缀都是 {0}；请移除其中一条。</translation>
    </message>
</context>
<context>
    <name>RouteRow</name>
    <message>
        <source>Path prefix</source>
        <translation>路径前缀</translation>
    </message>
    <message>
        <source>Leads to</source>
        <translation>指向</translation>
    </message>
    <message>
        <source>Remove this route</source>
        <translation>移除此路由</translation>
    </message>
    <message>
        <source>The route {0} needs a namespace, such as {1}.</source>
        <translation>路由 {0} 需要命名空间，如 {1}。</translation>
    </message>
    <message>
        <source>Detail</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>the thread&apos;s own files</source>
        <translation>线程自己的文件</translation>
    </message>
    <message>
        <source>Namespace</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>the workspace, or a folder</source>
        <translation>工作区或某个文件夹</translation>
    </message>
</context>
<context>
    <name>RoutesDialog</name>
    <message>
        <source>Routes</source>
        <translation>路由</translation>
    </message>
    <message>
        <source>Keep routes</source>
        <translation>保留路由</translation>
    </message>
    <message>
        <source>Learn from all threads</source>
        <translation>从所有线程学习</translation>
    </message>
    <message>
        <source>Add a route</source>
        <translation>添加路由</translation>
    </message>
    <message>
        <source>No database records an agent&apos;s routes, so these are learned from writes whose landing is known. Correct them, and tick those to keep for these sources. A route leads to state, disk, disk:PATH or store:NAMESPACE, and {user_id} is filled in for each thread.</source>
        <translation>数据库不记录智能体的路由，以下路由是从去向已知的写入中学习到的。请更正，并勾选要为这些数据源保留的路由。路由可指向 state、disk、disk:PATH 或 store:NAMESPACE，{user_id} 会按线程填入。</translation>
    </message>
    <message>
        <source>Reading threads: {0}…</source>
        <translation>正在读取线程：{0}…</translation>
    </message>
    <message>
        <source>{0} has two routes; tick only one.</source>
        <translation>{0} 有两条路由；请只勾选一条。</translation>
    </message>
    <message>
        <source>KEEP</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>PREFIX</source>
        <translation>前缀</translation>
    </message>
    <message>
        <source>LEADS TO</source>
        <translation>指向</translation>
    </message>
    <message>
        <source>Learned from {0} thread</source>
        <translation>从 {0} 个线程学习所得</translation>
    </message>
    <message>
        <source>Learned from {0} threads</source>
        <translation>从 {0} 个线程学习所得</translation>
    </message>
    <message>
        <source>Given with the connection</source>
        <translation>随连接指定</translation>
    </message>
    <message>
        <source>Kept</source>
        <translation>已保留</translation>
    </message>
    <message>
        <source>Writes disagree</source>
        <translation>写入互相矛盾</translation>
    </message>
    <message>
        <source>{0} write</source>
        <translation>{0} 次写入</translation>
    </message>
    <message>
        <source>{0} writes</source>
        <translation>{0} 次写入</translation>
    </message>
    <message>
        <source>{0} thread</source>
        <translation>{0} 个线程</translation>
    </message>
    <message>
        <source>{0} threads</source>
        <translation>{0} 个线程</translation>
    </message>
    <message>
        <source>Keep route {0}</source>
        <translation>保留路由 {0}</translation>
    </message>
    <message>
        <source>Prefix {0}</source>
        <translation>前缀 {0}</translation>
    </message>
    <message>
        <source>Target {0}</source>
        <translation>目标 {0}</translation>
    </message>
</context>
<context>
    <name>RoutesForm</name>
    <message>
        <source>Undo my edits</source>
        <translation>撤销我的修改</translation>
    </message>
    <message>
        <source>RUN AS</source>
        <translation>运行身份</translation>
    </message>
    <message>
        <source>a Store</source>
        <translation>某个 Store</translation>
    </message>
    <message>
        <source> {0} leads to {1}.</source>
        <translation>{0} 指向 {1}。</translation>
    </message>
    <message>
        <source>Use for this data</source>
        <translation>用于当前数据</translation>
    </message>
    <message>
        <source>Read from your agent.</source>
        <translation>读取自你的智能体。</translation>
    </message>
    <message>
        <source>Your agent&apos;s own routes appear here once it has run. Routes that you add are laid over them.</source>
        <translation>智能体运行后，它自己的路由会显示在这里。你添加的路由会叠加在其上。</translation>
    </message>
    <message>
        <source>Replay and the doctor now use these routes.</source>
        <translation>回放和诊断现在将使用这些路由。</translation>
    </message>
</context>
<context>
    <name>RuleList</name>
    <message>
        <source>after {0}</source>
        <translation>{0} 后</translation>
    </message>
</context>
<context>
    <name>RulesPanel</name>
    <message>
        <source>Saved rules</source>
        <translation>已保存的规则</translation>
    </message>
    <message>
        <source>Namespace of the rule</source>
        <translation>规则的命名空间</translation>
    </message>
    <message>
        <source>Age of the rule</source>
        <translation>规则的时长</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Apply the rules…</source>
        <translation>应用规则…</translation>
    </message>
    <message>
        <source>Save the rule</source>
        <translation>保存规则</translation>
    </message>
    <message>
        <source>From cron: purge --saved-rules --yes</source>
        <translation>在 cron 中：purge --saved-rules --yes</translation>
    </message>
    <message>
        <source>RULES</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>A rule deletes what is under a namespace and was not updated for that long.</source>
        <translation>规则会删除某个命名空间下超过指定时长未更新的条目。</translation>
    </message>
    <message>
        <source>Idle for</source>
        <translation>闲置时长</translation>
    </message>
    <message>
        <source>Delete idle threads…</source>
        <translation>删除闲置线程…</translation>
    </message>
    <message>
        <source>Compact threads…</source>
        <translation>精简线程…</translation>
    </message>
    <message>
        <source>THREADS</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>Keeps each thread&apos;s state, and drops its earlier steps.</source>
        <translation>保留每个线程的状态，丢弃其较早的步骤。</translation>
    </message>
    <message>
        <source>That rule belongs to the connection; remove it in its settings.</source>
        <translation>该规则属于连接；请在连接设置中移除。</translation>
    </message>
</context>
<context>
    <name>Run</name>
    <message>
        <source>Fork in the sandbox</source>
        <translation>在沙箱中分叉</translation>
    </message>
    <message>
        <source>What if the routes were different?</source>
        <translation>换一组路由会怎样？</translation>
    </message>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Run in the sandbox</source>
        <translation>在沙箱中运行</translation>
    </message>
    <message>
        <source>Record a program…</source>
        <translation>录制程序…</translation>
    </message>
    <message>
        <source>Stop the run</source>
        <translation>停止运行</translation>
    </message>
    <message>
        <source>Discard the run</source>
        <translation>放弃本次运行</translation>
    </message>
    <message>
        <source>Storage lab…</source>
        <translation>存储实验室…</translation>
    </message>
    <message>
        <source>Activity</source>
        <translation>活动</translation>
    </message>
    <message>
        <source>Built-in agent</source>
        <translation>内置智能体</translation>
    </message>
    <message>
        <source>outside the workspace</source>
        <translation>工作区之外</translation>
    </message>
    <message>
        <source>unknown place</source>
        <translation>位置未知</translation>
    </message>
    <message>
        <source>another backend</source>
        <translation>其他后端</translation>
    </message>
    <message>
        <source>default route</source>
        <translation>默认路由</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Copy all</source>
        <translation>全部复制</translation>
    </message>
</context>
<context>
    <name>RunControls</name>
    <message>
        <source>Run</source>
        <translation>运行</translation>
    </message>
    <message>
        <source>Start the run</source>
        <translation>开始运行</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>End the agent&apos;s process, and keep its writes on show</source>
        <translation>结束智能体的进程，并继续显示它的写入</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>放弃</translation>
    </message>
    <message>
        <source>Show your real data again</source>
        <translation>重新显示真实数据</translation>
    </message>
    <message>
        <source>Running…</source>
        <translation>正在运行…</translation>
    </message>
    <message>
        <source>Starting…</source>
        <translation>正在启动…</translation>
    </message>
    <message>
        <source>Paused</source>
        <translation>已暂停</translation>
    </message>
    <message>
        <source>Had problems</source>
        <translation>出现问题</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>完成</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Ended</source>
        <translation>已结束</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
</context>
<context>
    <name>RunLog</name>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>What the agent prints appears here.</source>
        <translation>智能体的输出将显示在这里。</translation>
    </message>
    <message>
        <source>Program input</source>
        <translation>程序输入</translation>
    </message>
    <message>
        <source>Type to the program, then Enter</source>
        <translation>向程序输入，然后按 Enter</translation>
    </message>
    <message>
        <source>End input</source>
        <translation>结束输入</translation>
    </message>
    <message>
        <source>Tell the program that no more input follows</source>
        <translation>告诉程序后面没有更多输入</translation>
    </message>
</context>
<context>
    <name>RunPanel</name>
    <message>
        <source>Keep in</source>
        <translation>保存到</translation>
    </message>
    <message>
        <source>Keep what the run does in a new folder</source>
        <translation>把这次运行的结果保存到新文件夹</translation>
    </message>
    <message>
        <source>SAVE THE RUN IN</source>
        <translation>将运行结果保存到</translation>
    </message>
    <message>
        <source>Run details</source>
        <translation>运行详情</translation>
    </message>
    <message>
        <source>Activity</source>
        <translation>活动</translation>
    </message>
    <message>
        <source>Routes</source>
        <translation>路由</translation>
    </message>
    <message>
        <source>Agent</source>
        <translation>智能体</translation>
    </message>
    <message>
        <source>Log</source>
        <translation>日志</translation>
    </message>
    <message>
        <source>Storage lab…</source>
        <translation>存储实验室…</translation>
    </message>
    <message>
        <source>Agent: {0}</source>
        <translation>智能体：{0}</translation>
    </message>
    <message>
        <source>Sandbox</source>
        <translation>沙箱</translation>
    </message>
</context>
<context>
    <name>RunSession</name>
    <message>
        <source>Open its recording</source>
        <translation>打开录制结果</translation>
    </message>
    <message>
        <source>The program failed before it wrote anything.</source>
        <translation>程序在写入任何内容之前就失败了。</translation>
    </message>
    <message>
        <source>Keep it…</source>
        <translation>保存…</translation>
    </message>
    <message>
        <source>This is what {0} did.</source>
        <translation>这是 {0} 所做的事。</translation>
    </message>
    <message>
        <source>Keep the recording</source>
        <translation>保存录制结果</translation>
    </message>
    <message>
        <source>Kept in {0}. Drop that folder here to open it.</source>
        <translation>已保存到 {0}。把该文件夹拖到这里即可打开。</translation>
    </message>
</context>
<context>
    <name>ScriptInput</name>
    <message>
        <source>Script</source>
        <translation>脚本</translation>
    </message>
    <message>
        <source>Open a script…</source>
        <translation>打开脚本…</translation>
    </message>
    <message>
        <source>Lab: {0}</source>
        <translation>实验：{0}</translation>
    </message>
    <message>
        <source>Open a script</source>
        <translation>打开脚本</translation>
    </message>
    <message>
        <source>Scripts (*.toml)</source>
        <translation>脚本 (*.toml)</translation>
    </message>
</context>
<context>
    <name>SearchBox</name>
    <message>
        <source>Search paths and contents</source>
        <translation>搜索路径和内容</translation>
    </message>
    <message>
        <source>Search memory and chats</source>
        <translation>搜索记忆和对话</translation>
    </message>
</context>
<context>
    <name>SearchSidebar</name>
    <message>
        <source>Search results</source>
        <translation>搜索结果</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>Type in the box at the top. A path finds a Store item as well as its key does.</source>
        <translation>在顶部的搜索框中输入。用路径或键都能找到 Store 条目。</translation>
    </message>
    <message>
        <source>Search all three places, and conversations</source>
        <translation>搜索三个存储位置和对话</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>正在搜索…</translation>
    </message>
    <message>
        <source>Can&apos;t search for that</source>
        <translation>无法搜索该内容</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Search again</source>
        <translation>重新搜索</translation>
    </message>
    <message>
        <source>Stopped with {0} found</source>
        <translation>已停止，找到 {0} 个</translation>
    </message>
    <message>
        <source>{0} entry</source>
        <translation>{0} 项</translation>
    </message>
    <message>
        <source>{0} entries</source>
        <translation>{0} 项</translation>
    </message>
    <message>
        <source>Only the first {0} of a place are listed; narrow the search.</source>
        <translation>每个位置只列出前 {0} 个；请缩小搜索范围。</translation>
    </message>
    <message>
        <source>Not searched ({0}): {1}</source>
        <translation>未搜索（{0}）：{1}</translation>
    </message>
    <message>
        <source>Tick “Earlier versions” to look in the past too.</source>
        <translation>勾选“早期版本”可一并搜索历史内容。</translation>
    </message>
    <message>
        <source>Nothing matches</source>
        <translation>没有匹配项</translation>
    </message>
    <message>
        <source>This step wrote that message, but no saved state of the chat holds it.</source>
        <translation>这条消息是这一步写入的，但已保存的对话状态中都没有它。</translation>
    </message>
</context>
<context>
    <name>SecretDialog</name>
    <message>
        <source>A password or key is needed</source>
        <translation>需要密码或密钥</translation>
    </message>
    <message>
        <source>Trying…</source>
        <translation>正在尝试…</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>密码</translation>
    </message>
    <message>
        <source>{0} wants a password. It is never written to a file.</source>
        <translation>{0} 需要密码。密码绝不会写入文件。</translation>
    </message>
    <message>
        <source>API key</source>
        <translation>API 密钥</translation>
    </message>
    <message>
        <source>{0} wants an API key or a Bearer token. It is sent to this address only.</source>
        <translation>{0} 需要 API 密钥或 Bearer 令牌。它只会发送到此地址。</translation>
    </message>
    <message>
        <source>AES key</source>
        <translation>AES 密钥</translation>
    </message>
    <message>
        <source>The checkpoints in {0} are encrypted. Give the agent&apos;s LANGGRAPH_AES_KEY.</source>
        <translation>{0} 中的检查点已加密。请输入智能体的 LANGGRAPH_AES_KEY。</translation>
    </message>
</context>
<context>
    <name>SelectableSheet</name>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Select all</source>
        <translation>全选</translation>
    </message>
</context>
<context>
    <name>SelectionBar</name>
    <message>
        <source>Select none</source>
        <translation>全不选</translation>
    </message>
    <message>
        <source>Previous</source>
        <translation>上一页</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一页</translation>
    </message>
    <message>
        <source>Set TTL…</source>
        <translation>设置 TTL…</translation>
    </message>
    <message>
        <source>Move…</source>
        <translation>移动…</translation>
    </message>
    <message>
        <source>Copy…</source>
        <translation>复制…</translation>
    </message>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Delete…</source>
        <translation>删除…</translation>
    </message>
    <message>
        <source>Over {0} items, counting…</source>
        <translation>超过 {0} 个条目，正在统计…</translation>
    </message>
    <message>
        <source>{0} to {1} of {2}</source>
        <translation>第 {0} 至 {1} 个，共 {2}</translation>
    </message>
    <message>
        <source>{0} item</source>
        <translation>{0} 个条目</translation>
    </message>
    <message>
        <source>{0} items</source>
        <translation>{0} 个条目</translation>
    </message>
    <message>
        <source>All that match</source>
        <translation>所有匹配项</translation>
    </message>
    <message>
        <source>{0} selected</source>
        <translation>已选 {0}</translation>
    </message>
    <message>
        <source>Select all</source>
        <translation>全选</translation>
    </message>
</context>
<context>
    <name>ShrinkingThreads</name>
    <message>
        <source>THREAD</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>FIRST MESSAGE</source>
        <translation>首条消息</translation>
    </message>
    <message>
        <source>CHECKPOINTS</source>
        <translation>检查点</translation>
    </message>
    <message>
        <source>SIZE</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>not ticked</source>
        <translation>未勾选</translation>
    </message>
    <message>
        <source>ticked</source>
        <translation>已勾选</translation>
    </message>
    <message>
        <source>Keeps the writes to {0}, whose reducer is not known</source>
        <translation>保留对 {0} 的写入，因为不知道它的 reducer</translation>
    </message>
</context>
<context>
    <name>SortHeadings</name>
    <message>
        <source>Column headings</source>
        <translation>列标题</translation>
    </message>
    <message>
        <source>Select all that match</source>
        <translation>选择所有匹配项</translation>
    </message>
    <message>
        <source>Sort by namespace and key</source>
        <translation>按命名空间和键排序</translation>
    </message>
    <message>
        <source>Embedded: whether it has a vector. Without one, a search by meaning doesn&apos;t find it.</source>
        <translation>已嵌入：是否有向量。没有向量，按语义搜索就找不到它。</translation>
    </message>
    <message>
        <source>Sort by {0}</source>
        <translation>按{0}排序</translation>
    </message>
</context>
<context>
    <name>SourceList</name>
    <message>
        <source>Add a file…</source>
        <translation>添加文件…</translation>
    </message>
    <message>
        <source>Add a folder…</source>
        <translation>添加文件夹…</translation>
    </message>
    <message>
        <source>Add an address</source>
        <translation>添加地址</translation>
    </message>
    <message>
        <source>A workspace, or a folder of databases</source>
        <translation>工作区，或存放数据库的文件夹</translation>
    </message>
    <message>
        <source>A SQLite database, a .jsonl export, or a saved connection</source>
        <translation>SQLite 数据库、.jsonl 导出文件或已保存的连接</translation>
    </message>
</context>
<context>
    <name>SourceRow</name>
    <message>
        <source>Source</source>
        <translation>数据源</translation>
    </message>
    <message>
        <source>A SQLite file, a folder, or a URL: postgresql, mongodb, redis or http</source>
        <translation>SQLite 文件、文件夹或 URL：postgresql、mongodb、redis 或 http</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>密码</translation>
    </message>
    <message>
        <source>Remove this source</source>
        <translation>移除此数据源</translation>
    </message>
</context>
<context>
    <name>StartPage</name>
    <message>
        <source>Opening…</source>
        <translation>正在打开…</translation>
    </message>
    <message>
        <source>Recent connections</source>
        <translation>最近的连接</translation>
    </message>
    <message>
        <source>START</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>RECENT</source>
        <translation>最近</translation>
    </message>
    <message>
        <source>Or drop files or a folder here. Looking never changes your data.</source>
        <translation>也可将文件或文件夹拖到这里。查看绝不会更改你的数据。</translation>
    </message>
    <message>
        <source>Your agent called write_file. See where the text went, and who can read it.</source>
        <translation>你的智能体调用了 write_file。看看文本去了哪里，谁能读到它。</translation>
    </message>
    <message>
        <source>Lives as long as its thread</source>
        <translation>与线程同存</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Store</source>
        <translation>Store</translation>
    </message>
    <message>
        <source>Outlives threads, shared by namespace</source>
        <translation>比线程长久，按命名空间共享</translation>
    </message>
    <message>
        <source>On disk until someone deletes it</source>
        <translation>留在磁盘上，直到有人删除</translation>
    </message>
    <message>
        <source>Disk</source>
        <translation>磁盘</translation>
    </message>
    <message>
        <source>Open a project…</source>
        <translation>打开项目…</translation>
    </message>
    <message>
        <source>Finds its databases, graphs and workspace</source>
        <translation>自动查找其数据库、图和工作区</translation>
    </message>
    <message>
        <source>Open a database or server…</source>
        <translation>打开数据库或服务器…</translation>
    </message>
    <message>
        <source>SQLite, PostgreSQL, MongoDB, Redis or an Agent Server</source>
        <translation>SQLite、PostgreSQL、MongoDB、Redis 或 Agent Server</translation>
    </message>
    <message>
        <source>Record a program…</source>
        <translation>录制程序…</translation>
    </message>
    <message>
        <source>No database? Run a .py file, and open what it did</source>
        <translation>没有数据库？运行一个 .py 文件，再打开它所做的事</translation>
    </message>
    <message>
        <source>Try the demo</source>
        <translation>试用演示</translation>
    </message>
    <message>
        <source>A real agent&apos;s memory, with no key or set-up</source>
        <translation>真实智能体的记忆，无需密钥或配置</translation>
    </message>
    <message>
        <source>Open deepagents-code</source>
        <translation>打开 deepagents-code</translation>
    </message>
    <message>
        <source>Its threads and memory are on this computer</source>
        <translation>它的线程和记忆就在这台电脑上</translation>
    </message>
    <message>
        <source>What you open is listed here, without its passwords.</source>
        <translation>打开过的连接会列在这里，不含密码。</translation>
    </message>
    <message>
        <source>Nothing yet</source>
        <translation>暂无</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Remove from the list</source>
        <translation>从列表中移除</translation>
    </message>
</context>
<context>
    <name>StepList</name>
    <message>
        <source>folded</source>
        <translation>已折叠</translation>
    </message>
    <message>
        <source>Click to see what it changed.</source>
        <translation>点击查看它改了什么。</translation>
    </message>
    <message>
        <source>{0} step</source>
        <translation>{0} 步</translation>
    </message>
    <message>
        <source>{0} steps</source>
        <translation>{0} 步</translation>
    </message>
    <message>
        <source>Turn {0}</source>
        <translation>第 {0} 轮</translation>
    </message>
    <message>
        <source>Started</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>State updated from outside</source>
        <translation>状态被外部更新</translation>
    </message>
    <message>
        <source>Forked</source>
        <translation>已分叉</translation>
    </message>
    <message>
        <source>No new messages</source>
        <translation>没有新消息</translation>
    </message>
    <message>
        <source>Decided on {0}</source>
        <translation>决定调用 {0}</translation>
    </message>
    <message>
        <source>Empty message</source>
        <translation>空消息</translation>
    </message>
    <message>
        <source>Step {0}</source>
        <translation>第 {0} 步</translation>
    </message>
    <message>
        <source>subagent</source>
        <translation>子智能体</translation>
    </message>
    <message>
        <source>waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>next step failed</source>
        <translation>下一步失败</translation>
    </message>
    <message>
        <source>not all readable</source>
        <translation>部分无法读取</translation>
    </message>
    <message>
        <source>call failed</source>
        <translation>调用失败</translation>
    </message>
    <message>
        <source>latest</source>
        <translation>最新</translation>
    </message>
    <message>
        <source>other branch</source>
        <translation>其他分支</translation>
    </message>
    <message>
        <source>{0} file</source>
        <translation>{0} 个文件</translation>
    </message>
    <message>
        <source>{0} files</source>
        <translation>{0} 个文件</translation>
    </message>
</context>
<context>
    <name>StepsPanel</name>
    <message>
        <source>Steps</source>
        <translation>步骤</translation>
    </message>
    <message>
        <source>Filter steps</source>
        <translation>筛选步骤</translation>
    </message>
    <message>
        <source>Prompt, path, agent or field</source>
        <translation>提示词、路径、智能体或字段</translation>
    </message>
    <message>
        <source>No step matches.</source>
        <translation>没有匹配的步骤。</translation>
    </message>
    <message>
        <source>Fold or unfold all turns</source>
        <translation>折叠或展开所有轮次</translation>
    </message>
    <message>
        <source>Show every checkpoint</source>
        <translation>显示所有检查点</translation>
    </message>
    <message>
        <source>This saver keeps only each thread&apos;s latest checkpoint.</source>
        <translation>此保存器只保留每个线程的最新检查点。</translation>
    </message>
    <message>
        <source>Show more steps</source>
        <translation>显示更多步骤</translation>
    </message>
    <message>
        <source>What did this turn change?</source>
        <translation>这一轮改了什么？</translation>
    </message>
    <message>
        <source>Fold or unfold this turn</source>
        <translation>折叠或展开这一轮</translation>
    </message>
</context>
<context>
    <name>StoragePage</name>
    <message>
        <source>Measure again</source>
        <translation>重新统计</translation>
    </message>
    <message>
        <source>The bytes of what is stored, without a database&apos;s indexes. Click a bar to go in.</source>
        <translation>所存内容的字节数，不含数据库的索引。点击条形可深入查看。</translation>
    </message>
    <message>
        <source>What takes the space</source>
        <translation>空间占用</translation>
    </message>
</context>
<context>
    <name>StoreChoice</name>
    <message>
        <source>{0}: Store</source>
        <translation>{0}：Store</translation>
    </message>
    <message>
        <source>This Store, or a file or a URL</source>
        <translation>此 Store，或文件或 URL</translation>
    </message>
    <message>
        <source>{0}: namespace</source>
        <translation>{0}：命名空间</translation>
    </message>
    <message>
        <source>Password or key</source>
        <translation>密码或密钥</translation>
    </message>
    <message>
        <source>{0}: choose a Store</source>
        <translation>{0}：选择 Store</translation>
    </message>
    <message>
        <source>Namespace</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>This Store</source>
        <translation>此 Store</translation>
    </message>
    <message>
        <source>Exports and Stores (*.jsonl *.ndjson *.sqlite *.sqlite3 *.db *.toml);;All files (*)</source>
        <translation>导出文件和 Store (*.jsonl *.ndjson *.sqlite *.sqlite3 *.db *.toml);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Choose an export or a Store</source>
        <translation>选择导出文件或 Store</translation>
    </message>
    <message>
        <source>Choose a file…</source>
        <translation>选择文件…</translation>
    </message>
</context>
<context>
    <name>StorePane</name>
    <message>
        <source>Filter namespaces</source>
        <translation>筛选命名空间</translation>
    </message>
    <message>
        <source>Add the SQLite file or database URL that your Store writes to.</source>
        <translation>请添加你的 Store 所写入的 SQLite 文件或数据库 URL。</translation>
    </message>
    <message>
        <source>Add a Store…</source>
        <translation>添加 Store…</translation>
    </message>
    <message>
        <source>No Store</source>
        <translation>没有 Store</translation>
    </message>
    <message>
        <source>No namespace matches</source>
        <translation>没有匹配的命名空间</translation>
    </message>
    <message>
        <source>The Store is empty</source>
        <translation>Store 为空</translation>
    </message>
    <message>
        <source>{0} item</source>
        <translation>{0} 个条目</translation>
    </message>
    <message>
        <source>{0} items</source>
        <translation>{0} 个条目</translation>
    </message>
    <message>
        <source>{0} · {1} expired</source>
        <translation>{0} · {1} 过期</translation>
    </message>
</context>
<context>
    <name>TableColumn</name>
    <message>
        <source>Score</source>
        <translation>得分</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>Memory</source>
        <translation>记忆</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Namespace</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>Owner</source>
        <translation>所有者</translation>
    </message>
    <message>
        <source>Written by</source>
        <translation>写入者</translation>
    </message>
    <message>
        <source>Size</source>
        <translation>大小</translation>
    </message>
    <message>
        <source>Updated</source>
        <translation>更新时间</translation>
    </message>
    <message>
        <source>Expires</source>
        <translation>过期时间</translation>
    </message>
    <message>
        <source>Embedded</source>
        <translation>已嵌入</translation>
    </message>
</context>
<context>
    <name>ThreadFileDialog</name>
    <message>
        <source>Copy a thread&apos;s file into the Store</source>
        <translation>把线程的文件复制到 Store</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>{0} in thread {1}</source>
        <translation>线程 {1} 中的 {0}</translation>
    </message>
    <message>
        <source>Namespace</source>
        <translation>命名空间</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Replace the item that is there</source>
        <translation>替换该位置已有的条目</translation>
    </message>
    <message>
        <source>Changes</source>
        <translation>更改</translation>
    </message>
    <message>
        <source>Not saved: something wrote that item meanwhile. Preview again.</source>
        <translation>未保存：该条目在此期间被写入过。请重新预览。</translation>
    </message>
    <message>
        <source>Saved {0}.</source>
        <translation>已保存 {0}。</translation>
    </message>
    <message>
        <source>The thread keeps its own file.</source>
        <translation>线程仍保留它自己的文件。</translation>
    </message>
    <message>
        <source>in the Store now</source>
        <translation>Store 中的当前内容</translation>
    </message>
    <message>
        <source>as it will be saved</source>
        <translation>将要保存的内容</translation>
    </message>
    <message>
        <source>Database: {0}</source>
        <translation>数据库：{0}</translation>
    </message>
    <message>
        <source>Copy into the Store</source>
        <translation>复制到 Store</translation>
    </message>
</context>
<context>
    <name>ThreadHeader</name>
    <message>
        <source>inferred</source>
        <translation>推断</translation>
    </message>
    <message>
        <source>Viewer</source>
        <translation>查看器</translation>
    </message>
    <message>
        <source>Details panel</source>
        <translation>详情面板</translation>
    </message>
    <message>
        <source>Maximise</source>
        <translation>最大化</translation>
    </message>
    <message>
        <source>Maximise the focused pane, or restore</source>
        <translation>最大化当前窗格，或还原</translation>
    </message>
    <message>
        <source>Maximise a pane</source>
        <translation>最大化一个窗格</translation>
    </message>
    <message>
        <source>Restore the layout</source>
        <translation>还原布局</translation>
    </message>
    <message>
        <source>A thread with no messages</source>
        <translation>没有消息的线程</translation>
    </message>
    <message>
        <source>Can&apos;t be read</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>No thread chosen</source>
        <translation>未选择线程</translation>
    </message>
    <message>
        <source>Copy the thread&apos;s id: {0}</source>
        <translation>复制线程 ID：{0}</translation>
    </message>
    <message>
        <source>Copied.</source>
        <translation>已复制。</translation>
    </message>
</context>
<context>
    <name>ThreadList</name>
    <message>
        <source>User {0}</source>
        <translation>用户 {0}</translation>
    </message>
    <message>
        <source>{0} checkpoints, last active {1}</source>
        <translation>{0} 个检查点，最近活动于 {1}</translation>
    </message>
    <message>
        <source>Writes: {0}</source>
        <translation>写入：{0}</translation>
    </message>
    <message>
        <source>Can&apos;t be read</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>No messages</source>
        <translation>没有消息</translation>
    </message>
    <message>
        <source>User {0}, inferred from the namespaces that it wrote to</source>
        <translation>用户 {0}，根据它写入的命名空间推断</translation>
    </message>
    <message>
        <source>User {0}, inferred from the memory that it loaded</source>
        <translation>用户 {0}，根据它加载的记忆推断</translation>
    </message>
    <message>
        <source>No one user: it points to {0}</source>
        <translation>不属于某一个用户：它指向 {0}</translation>
    </message>
</context>
<context>
    <name>ThreadPane</name>
    <message>
        <source>Now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>Back to the latest state</source>
        <translation>回到最新状态</translation>
    </message>
    <message>
        <source>The sandbox run has written nothing to this thread&apos;s state.</source>
        <translation>沙箱运行未向此线程的状态写入任何内容。</translation>
    </message>
    <message>
        <source>No files</source>
        <translation>没有文件</translation>
    </message>
    <message>
        <source>Add the SQLite file or database URL that your saver writes to.</source>
        <translation>请添加你的保存器所写入的 SQLite 文件或数据库 URL。</translation>
    </message>
    <message>
        <source>Add a checkpointer…</source>
        <translation>添加检查点保存器…</translation>
    </message>
    <message>
        <source>No checkpointer</source>
        <translation>没有检查点保存器</translation>
    </message>
    <message>
        <source>No thread chosen</source>
        <translation>未选择线程</translation>
    </message>
    <message>
        <source>At this moment the thread&apos;s state holds no files. Its writes may have gone elsewhere.</source>
        <translation>此刻线程的状态中没有文件。它的写入可能去了别处。</translation>
    </message>
    <message>
        <source>Sandbox thread {0}</source>
        <translation>沙箱线程 {0}</translation>
    </message>
    <message>
        <source>now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>now, {0} from an unfinished step</source>
        <translation>现在，其中 {0} 来自未完成的步骤</translation>
    </message>
    <message>
        <source>as of step {0}</source>
        <translation>第 {0} 步时</translation>
    </message>
    <message>
        <source>{0}, step {1}</source>
        <translation>{0}，第 {1} 步</translation>
    </message>
    <message>
        <source>subagent</source>
        <translation>子智能体</translation>
    </message>
    <message>
        <source>node {0}, {1}</source>
        <translation>节点 {0}，{1}</translation>
    </message>
</context>
<context>
    <name>ThreadTab</name>
    <message>
        <source>No thread chosen</source>
        <translation>未选择线程</translation>
    </message>
</context>
<context>
    <name>ThreadsPanel</name>
    <message>
        <source>Threads</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>Filter threads</source>
        <translation>筛选线程</translation>
    </message>
    <message>
        <source>Filter by title, user or id</source>
        <translation>按标题、用户或 ID 筛选</translation>
    </message>
    <message>
        <source>Sort threads</source>
        <translation>线程排序</translation>
    </message>
    <message>
        <source>Add the SQLite file or database URL that your saver writes to.</source>
        <translation>请添加你的保存器所写入的 SQLite 文件或数据库 URL。</translation>
    </message>
    <message>
        <source>Add…</source>
        <translation>添加…</translation>
    </message>
    <message>
        <source>No checkpointer</source>
        <translation>没有检查点保存器</translation>
    </message>
    <message>
        <source>No thread matches</source>
        <translation>没有匹配的线程</translation>
    </message>
    <message>
        <source>No threads yet</source>
        <translation>暂无线程</translation>
    </message>
    <message>
        <source>This checkpointer is empty.</source>
        <translation>此检查点保存器为空。</translation>
    </message>
    <message>
        <source>{0:,} in the first {1:.0%}</source>
        <translation>前 {1:.0%} 中有 {0:,} 个</translation>
    </message>
    <message>
        <source>Newest first</source>
        <translation>最新优先</translation>
    </message>
    <message>
        <source>Oldest first</source>
        <translation>最早优先</translation>
    </message>
    <message>
        <source>Longest first</source>
        <translation>最长优先</translation>
    </message>
    <message>
        <source>By title</source>
        <translation>按标题</translation>
    </message>
    <message>
        <source>By id</source>
        <translation>按 ID</translation>
    </message>
</context>
<context>
    <name>Timeline</name>
    <message>
        <source>Timeline</source>
        <translation>时间线</translation>
    </message>
    <message>
        <source>Finding where they landed…</source>
        <translation>正在查找它们落在何处…</translation>
    </message>
    <message>
        <source>The Store and other threads are still being searched</source>
        <translation>仍在搜索 Store 和其他线程</translation>
    </message>
    <message>
        <source>Back to now</source>
        <translation>回到当前</translation>
    </message>
    <message>
        <source>Speed</source>
        <translation>速度</translation>
    </message>
    <message>
        <source>First write</source>
        <translation>第一次写入</translation>
    </message>
    <message>
        <source>Previous write</source>
        <translation>上一次写入</translation>
    </message>
    <message>
        <source>Next write</source>
        <translation>下一次写入</translation>
    </message>
    <message>
        <source>Last write</source>
        <translation>最后一次写入</translation>
    </message>
    <message>
        <source>Confirmed</source>
        <translation>已确认</translation>
    </message>
    <message>
        <source>Inferred</source>
        <translation>推断</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Lost</source>
        <translation>已丢失</translation>
    </message>
    <message>
        <source>Filter by agent, outcome or turn</source>
        <translation>按智能体、结果或轮次筛选</translation>
    </message>
    <message>
        <source>This branch wrote nothing.</source>
        <translation>此分支没有写入任何内容。</translation>
    </message>
    <message>
        <source>This thread wrote nothing.</source>
        <translation>此线程没有写入任何内容。</translation>
    </message>
    <message>
        <source>Filter writes by path</source>
        <translation>按路径筛选写入</translation>
    </message>
    <message>
        <source>Path</source>
        <translation>路径</translation>
    </message>
    <message>
        <source>Zoom out</source>
        <translation>缩小</translation>
    </message>
    <message>
        <source>Zoom in</source>
        <translation>放大</translation>
    </message>
    <message>
        <source>Routes…</source>
        <translation>路由…</translation>
    </message>
    <message>
        <source>play</source>
        <translation>播放</translation>
    </message>
    <message>
        <source>step</source>
        <translation>单步</translation>
    </message>
    <message>
        <source>Any agent</source>
        <translation>所有智能体</translation>
    </message>
    <message>
        <source>Main agent</source>
        <translation>主智能体</translation>
    </message>
    <message>
        <source>Any outcome</source>
        <translation>所有结果</translation>
    </message>
    <message>
        <source>Any turn</source>
        <translation>任意轮次</translation>
    </message>
    <message>
        <source>Turn</source>
        <translation>轮次</translation>
    </message>
    <message>
        <source>Sandbox</source>
        <translation>沙箱</translation>
    </message>
    <message>
        <source>Replay</source>
        <translation>回放</translation>
    </message>
    <message>
        <source>No write passes the filters.</source>
        <translation>没有符合筛选条件的写入。</translation>
    </message>
    <message>
        <source>The run&apos;s writes appear here as they happen.</source>
        <translation>本次运行的写入会实时显示在这里。</translation>
    </message>
    <message>
        <source>Choose a thread to replay its writes.</source>
        <translation>选择一个线程以回放其写入。</translation>
    </message>
    <message>
        <source>Write {0} of {1}</source>
        <translation>写入 {0} / {1}</translation>
    </message>
    <message>
        <source>{0} write</source>
        <translation>{0} 次写入</translation>
    </message>
    <message>
        <source>{0} writes</source>
        <translation>{0} 次写入</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>暂停</translation>
    </message>
    <message>
        <source>Play</source>
        <translation>播放</translation>
    </message>
</context>
<context>
    <name>TokenBar</name>
    <message>
        <source>System prompt</source>
        <translation>系统提示词</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Skills</source>
        <translation>技能</translation>
    </message>
    <message>
        <source>Memory files</source>
        <translation>记忆文件</translation>
    </message>
    <message>
        <source>Summary</source>
        <translation>摘要</translation>
    </message>
    <message>
        <source>Messages</source>
        <translation>消息</translation>
    </message>
    <message>
        <source>Tokens by part</source>
        <translation>各部分的 token 数</translation>
    </message>
    <message>
        <source>Not recorded</source>
        <translation>未记录</translation>
    </message>
</context>
<context>
    <name>TryingDialog</name>
    <message>
        <source>Reveal</source>
        <translation>显示</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Remember in the system keyring</source>
        <translation>保存到系统密钥环</translation>
    </message>
</context>
<context>
    <name>TtlChoice</name>
    <message>
        <source>TTL</source>
        <translation>TTL</translation>
    </message>
    <message>
        <source>Keep as it is</source>
        <translation>保持不变</translation>
    </message>
    <message>
        <source>Never expire</source>
        <translation>永不过期</translation>
    </message>
    <message>
        <source>Expire in</source>
        <translation>设定有效期</translation>
    </message>
    <message>
        <source>Time to live</source>
        <translation>存活时间</translation>
    </message>
    <message>
        <source>such as 7d</source>
        <translation>如 7d</translation>
    </message>
    <message>
        <source>No TTL</source>
        <translation>无 TTL</translation>
    </message>
    <message>
        <source>It has no TTL now.</source>
        <translation>它目前没有 TTL。</translation>
    </message>
    <message>
        <source>It expired {0} ago.</source>
        <translation>它已于 {0}前过期。</translation>
    </message>
    <message>
        <source>It now expires in {0}.</source>
        <translation>它目前将在 {0}后过期。</translation>
    </message>
</context>
<context>
    <name>TtlDialog</name>
    <message>
        <source>Set or clear a TTL</source>
        <translation>设置或清除 TTL</translation>
    </message>
    <message>
        <source>Set the TTL</source>
        <translation>设置 TTL</translation>
    </message>
    <message>
        <source>Expire in</source>
        <translation>设定有效期</translation>
    </message>
    <message>
        <source>Never expire</source>
        <translation>永不过期</translation>
    </message>
    <message>
        <source>Time to live</source>
        <translation>存活时间</translation>
    </message>
    <message>
        <source>such as 7d</source>
        <translation>如 7d</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Looking…</source>
        <translation>正在查找…</translation>
    </message>
    <message>
        <source>Database: {0}
Chosen: {1}</source>
        <translation>数据库：{0}
范围：{1}</translation>
    </message>
    <message>
        <source>Nothing matches</source>
        <translation>没有匹配项</translation>
    </message>
    <message>
        <source>Changed the TTL of {0}.</source>
        <translation>已更改 {0} 的 TTL。</translation>
    </message>
    <message>
        <source>Skipped {0} that had changed or gone.</source>
        <translation>已跳过 {0} 个已更改或已不存在的项。</translation>
    </message>
    <message>
        <source>Stopped before the other {0}.</source>
        <translation>已停止，其余 {0} 个未处理。</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Type a time, or pick one.</source>
        <translation>请输入或选择一个时长。</translation>
    </message>
    <message>
        <source>They will stay until they are deleted, even those that have expired.</source>
        <translation>它们将一直保留到被删除为止，包括已过期的。</translation>
    </message>
    <message>
        <source>They will expire {0} from now, even those that have expired.</source>
        <translation>它们将在 {0}后过期，包括已过期的。</translation>
    </message>
    <message>
        <source>Clear the TTL of {0}</source>
        <translation>清除 {0} 的 TTL</translation>
    </message>
    <message>
        <source>Set the TTL of {0}</source>
        <translation>设置 {0} 的 TTL</translation>
    </message>
</context>
<context>
    <name>TurnStrip</name>
    <message>
        <source>Turns</source>
        <translation>轮次</translation>
    </message>
    <message>
        <source>What did this turn change?</source>
        <translation>这一轮改了什么？</translation>
    </message>
    <message>
        <source>Fold or unfold this turn</source>
        <translation>折叠或展开这一轮</translation>
    </message>
    <message>
        <source>Fold or unfold all turns</source>
        <translation>折叠或展开所有轮次</translation>
    </message>
    <message>
        <source>Turn</source>
        <translation>轮次</translation>
    </message>
    <message>
        <source>{0} write</source>
        <translation>{0} 次写入</translation>
    </message>
    <message>
        <source>{0} writes</source>
        <translation>{0} 次写入</translation>
    </message>
    <message>
        <source>{0}, folded into the last</source>
        <translation>{0}，已折叠到最后一个</translation>
    </message>
    <message>
        <source>Click to see what it changed.</source>
        <translation>点击查看它改了什么。</translation>
    </message>
</context>
<context>
    <name>UndoDialog</name>
    <message>
        <source>Undo a change</source>
        <translation>撤销更改</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>恢复原状</translation>
    </message>
    <message>
        <source>What comes back</source>
        <translation>将恢复的内容</translation>
    </message>
    <message>
        <source>Results</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Filter the preview</source>
        <translation>筛选预览</translation>
    </message>
    <message>
        <source>Filter by words</source>
        <translation>按词语筛选</translation>
    </message>
    <message>
        <source>Tick only these</source>
        <translation>只勾选这些</translation>
    </message>
    <message>
        <source>Tick all</source>
        <translation>全选</translation>
    </message>
    <message>
        <source>Untick all</source>
        <translation>全不选</translation>
    </message>
    <message>
        <source>I am sure that it is the same database</source>
        <translation>我确定这是同一个数据库</translation>
    </message>
    <message>
        <source>Reading the undo file…</source>
        <translation>正在读取撤销文件…</translation>
    </message>
    <message>
        <source>Database: {0}
{1} at {2}: {3}
Anything that was written since then is left as it is.</source>
        <translation>数据库：{0}
{1}，时间 {2}：{3}
此后写入的内容将保持不变。</translation>
    </message>
    <message>
        <source>Renew the {0} that the next sweep would delete again</source>
        <translation>为下次清扫会再次删除的 {0}续期</translation>
    </message>
    <message>
        <source>This change is already undone.</source>
        <translation>此更改已撤销。</translation>
    </message>
    <message>
        <source>To judge by its rows, this file holds a different database than the one that was changed.</source>
        <translation>从数据行判断，此文件中的数据库不是当初被更改的那个。</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Undid the change to {0}.</source>
        <translation>已撤销对 {0}的更改。</translation>
    </message>
    <message>
        <source>Skipped {0}.</source>
        <translation>已跳过 {0}。</translation>
    </message>
    <message>
        <source>{0} more are not listed; filter to find them.</source>
        <translation>还有 {0} 个未列出；请通过筛选查找。</translation>
    </message>
    <message>
        <source>{0} of {1} ticked</source>
        <translation>已勾选 {0} / {1}</translation>
    </message>
    <message>
        <source>Undo for {0}</source>
        <translation>将 {0} 恢复原状</translation>
    </message>
    <message>
        <source>The undo was stopped part of the way. Undo again to finish it.</source>
        <translation>撤销中途停止。请再次撤销以完成。</translation>
    </message>
</context>
<context>
    <name>Versions</name>
    <message>
        <source>Versions</source>
        <translation>版本</translation>
    </message>
    <message>
        <source>May have written it</source>
        <translation>可能的写入者</translation>
    </message>
    <message>
        <source>Readers</source>
        <translation>读取者</translation>
    </message>
    <message>
        <source>On other branches</source>
        <translation>在其他分支上</translation>
    </message>
    <message>
        <source>Separate files at this path in other threads</source>
        <translation>其他线程中同路径的独立文件</translation>
    </message>
    <message>
        <source>MAY HAVE WRITTEN IT</source>
        <translation>可能的写入者</translation>
    </message>
    <message>
        <source>ON OTHER BRANCHES</source>
        <translation>在其他分支上</translation>
    </message>
    <message>
        <source>SEPARATE FILES IN OTHER THREADS</source>
        <translation>其他线程中的独立文件</translation>
    </message>
    <message>
        <source>Reads inside a node leave no trace, nor do those that a tool doesn&apos;t give back.</source>
        <translation>节点内部的读取不会留下痕迹，工具没有返回的读取也是如此。</translation>
    </message>
    <message>
        <source>READ BY {0} THREAD</source>
        <translation>被 {0} 个线程读取</translation>
    </message>
    <message>
        <source>READ BY {0} THREADS</source>
        <translation>被 {0} 个线程读取</translation>
    </message>
    <message>
        <source>NO THREAD IS KNOWN TO HAVE READ IT</source>
        <translation>未发现读取过它的线程</translation>
    </message>
    <message>
        <source>{0} version</source>
        <translation>{0} 个版本</translation>
    </message>
    <message>
        <source>{0} versions</source>
        <translation>{0} 个版本</translation>
    </message>
    <message>
        <source>the newest {0} are listed</source>
        <translation>仅列出最新的 {0} 个</translation>
    </message>
    <message>
        <source>recorded on this branch of the thread</source>
        <translation>记录于线程的此分支</translation>
    </message>
    <message>
        <source>rebuilt from the calls of all threads</source>
        <translation>由所有线程的调用重建</translation>
    </message>
    <message>
        <source>searching {0} of {1} threads…</source>
        <translation>正在搜索线程 {0} / {1}…</translation>
    </message>
    <message>
        <source>searching the threads…</source>
        <translation>正在搜索线程…</translation>
    </message>
</context>
<context>
    <name>Viewer</name>
    <message>
        <source>Viewer</source>
        <translation>查看器</translation>
    </message>
    <message>
        <source>Files that are the same on both sides: {0}.</source>
        <translation>两侧相同的文件：{0}。</translation>
    </message>
    <message>
        <source>No State files differ</source>
        <translation>状态中的文件没有差异</translation>
    </message>
    <message>
        <source>Nothing differs</source>
        <translation>没有差异</translation>
    </message>
    <message>
        <source>This image is not shown</source>
        <translation>未显示此图片</translation>
    </message>
</context>
<context>
    <name>ViewerFeature</name>
    <message>
        <source>Pick a file or item to read it, or a step or turn to see what it changed.</source>
        <translation>选择文件或条目来阅读，或选择步骤或轮次来查看它改了什么。</translation>
    </message>
    <message>
        <source>Nothing selected</source>
        <translation>未选择内容</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>源码</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>Diff</source>
        <translation>差异</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Unified diff</source>
        <translation>单栏差异</translation>
    </message>
    <message>
        <source>Show unchanged lines</source>
        <translation>显示未更改的行</translation>
    </message>
    <message>
        <source>Show as hex</source>
        <translation>以十六进制显示</translation>
    </message>
    <message>
        <source>Compare JSON by structure</source>
        <translation>按结构比较 JSON</translation>
    </message>
    <message>
        <source>Swap before and after</source>
        <translation>对调前后</translation>
    </message>
    <message>
        <source>Save contents as…</source>
        <translation>内容另存为…</translation>
    </message>
    <message>
        <source>Save the earlier version as…</source>
        <translation>早期版本另存为…</translation>
    </message>
    <message>
        <source>Copy contents</source>
        <translation>复制内容</translation>
    </message>
    <message>
        <source>Copy path</source>
        <translation>复制路径</translation>
    </message>
    <message>
        <source>Copy as a patch</source>
        <translation>复制为补丁</translation>
    </message>
    <message>
        <source>Save as a patch…</source>
        <translation>保存为补丁…</translation>
    </message>
    <message>
        <source>Go to line…</source>
        <translation>转到行…</translation>
    </message>
    <message>
        <source>Next change</source>
        <translation>下一处更改</translation>
    </message>
    <message>
        <source>Previous change</source>
        <translation>上一处更改</translation>
    </message>
    <message>
        <source>Find in text…</source>
        <translation>在文本中查找…</translation>
    </message>
</context>
<context>
    <name>ViewerHeader</name>
    <message>
        <source>More viewer actions</source>
        <translation>更多查看器操作</translation>
    </message>
    <message>
        <source>Only a thread keeps earlier versions. For this entry, the History tab rebuilds them.</source>
        <translation>只有线程会保留早期版本。此条目的早期版本可在“历史”标签页中重建。</translation>
    </message>
    <message>
        <source>rebuilt</source>
        <translation>重建</translation>
    </message>
    <message>
        <source>expired</source>
        <translation>已过期</translation>
    </message>
</context>
<context>
    <name>VisibilitySidebar</name>
    <message>
        <source>Path to follow</source>
        <translation>要追踪的路径</translation>
    </message>
    <message>
        <source>Type a path: /memories/notes.md</source>
        <translation>输入路径：/memories/notes.md</translation>
    </message>
    <message>
        <source>Thread</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>In the open thread</source>
        <translation>在当前线程中</translation>
    </message>
    <message>
        <source>In a new thread</source>
        <translation>在新线程中</translation>
    </message>
    <message>
        <source>User who asks</source>
        <translation>发起请求的用户</translation>
    </message>
    <message>
        <source>Threads that wrote here:</source>
        <translation>在此写入过的线程：</translation>
    </message>
    <message>
        <source>Threads that were shown it:</source>
        <translation>曾看到它的线程：</translation>
    </message>
    <message>
        <source>Open it</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>ROUTE</source>
        <translation>路由</translation>
    </message>
    <message>
        <source>PLACE</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>IS IT THERE?</source>
        <translation>是否存在</translation>
    </message>
    <message>
        <source>SEEN BY</source>
        <translation>可见范围</translation>
    </message>
    <message>
        <source>LIVES</source>
        <translation>保留期限</translation>
    </message>
    <message>
        <source>Who can see this?</source>
        <translation>谁能看到它？</translation>
    </message>
    <message>
        <source>The thread&apos;s user</source>
        <translation>线程的用户</translation>
    </message>
    <message>
        <source>User id</source>
        <translation>用户 ID</translation>
    </message>
    <message>
        <source>Select a file or a memory, or type a path as the agent would.</source>
        <translation>选择文件或记忆，或像智能体那样输入路径。</translation>
    </message>
    <message>
        <source>Follow a path to its place</source>
        <translation>追踪路径的去向</translation>
    </message>
    <message>
        <source>Can&apos;t follow that path</source>
        <translation>无法追踪该路径</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>It is here instead:</source>
        <translation>它实际在这里：</translation>
    </message>
    <message>
        <source>Found here:</source>
        <translation>在这里找到：</translation>
    </message>
</context>
<context>
    <name>WhatIfDialog</name>
    <message>
        <source>Writes compared</source>
        <translation>写入对比</translation>
    </message>
    <message>
        <source>{0} of {1} writes would land elsewhere</source>
        <translation>{1} 次写入中有 {0} 次会落到别处</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Only the writes that moved</source>
        <translation>只显示位置改变的写入</translation>
    </message>
    <message>
        <source>As recorded</source>
        <translation>按原记录</translation>
    </message>
    <message>
        <source>Under these routes</source>
        <translation>按这些路由</translation>
    </message>
    <message>
        <source>CALL</source>
        <translation>调用</translation>
    </message>
    <message>
        <source>WENT TO</source>
        <translation>原去向</translation>
    </message>
    <message>
        <source>WOULD GO TO</source>
        <translation>新去向</translation>
    </message>
    <message>
        <source>Show in the viewer</source>
        <translation>在查看器中显示</translation>
    </message>
    <message>
        <source>No writes</source>
        <translation>没有写入</translation>
    </message>
</context>
<context>
    <name>WorkForm</name>
    <message>
        <source>Script</source>
        <translation>脚本</translation>
    </message>
    <message>
        <source>One call</source>
        <translation>单次调用</translation>
    </message>
    <message>
        <source>Prompt</source>
        <translation>提示词</translation>
    </message>
    <message>
        <source>What if</source>
        <translation>假设</translation>
    </message>
    <message>
        <source>Program</source>
        <translation>程序</translation>
    </message>
    <message>
        <source>Start from the open thread&apos;s messages and files, at the step chosen in the timeline.</source>
        <translation>从当前线程在时间线所选步骤的消息和文件开始。</translation>
    </message>
    <message>
        <source>No thread is open; choose one under Threads.</source>
        <translation>没有打开的线程；请在“线程”中选择一个。</translation>
    </message>
    <message>
        <source>Fork the open thread</source>
        <translation>分叉当前线程</translation>
    </message>
    <message>
        <source>Choose a thread under Threads. Its calls are made again under other routes.</source>
        <translation>请在“线程”中选择一个线程。它的调用将按另一组路由重新执行。</translation>
    </message>
    <message>
        <source>Fork thread {0}, at the chosen step</source>
        <translation>从所选步骤分叉线程 {0}</translation>
    </message>
    <message>
        <source>Edit the routes below, then Run. Thread {0}&apos;s calls are made again, to show what moves.</source>
        <translation>编辑下方的路由，然后运行。将重新执行线程 {0} 的调用，显示哪些写入改变了位置。</translation>
    </message>
    <message>
        <source>Branch: {0}</source>
        <translation>分支：{0}</translation>
    </message>
</context>
<context>
    <name>WorkspaceOffer</name>
    <message>
        <source>This thread ran in</source>
        <translation>此线程运行于</translation>
    </message>
    <message>
        <source>Add folder</source>
        <translation>添加文件夹</translation>
    </message>
</context>
<context>
    <name>WriteDetails</name>
    <message>
        <source>Writes to this entry</source>
        <translation>对此项的写入</translation>
    </message>
    <message>
        <source>Possible places</source>
        <translation>可能的位置</translation>
    </message>
    <message>
        <source>POSSIBLE PLACES</source>
        <translation>可能的位置</translation>
    </message>
    <message>
        <source>Show its step</source>
        <translation>显示其步骤</translation>
    </message>
    <message>
        <source>CALL</source>
        <translation>调用</translation>
    </message>
    <message>
        <source>WHERE IT WENT</source>
        <translation>去向</translation>
    </message>
    <message>
        <source>EVIDENCE</source>
        <translation>证据</translation>
    </message>
    <message>
        <source>WRITES TO THE SAME ENTRY</source>
        <translation>对同一条目的写入</translation>
    </message>
    <message>
        <source>Copy JSON</source>
        <translation>复制 JSON</translation>
    </message>
    <message>
        <source>Copy Markdown</source>
        <translation>复制 Markdown</translation>
    </message>
    <message>
        <source>Pick one in the timeline below to see its call, where it landed, and how that is known.</source>
        <translation>在下方时间线中选择一次写入，查看它的调用、去向和判断依据。</translation>
    </message>
    <message>
        <source>Replay this thread</source>
        <translation>回放此线程</translation>
    </message>
    <message>
        <source>No write selected</source>
        <translation>未选择写入</translation>
    </message>
    <message>
        <source>Write {0} of {1}</source>
        <translation>写入 {0} / {1}</translation>
    </message>
    <message>
        <source>Write</source>
        <translation>写入</translation>
    </message>
    <message>
        <source>Show</source>
        <translation>显示</translation>
    </message>
    <message>
        <source>This write is to {0}, not to the entry in the viewer.</source>
        <translation>此次写入的对象是 {0}，而不是查看器中的条目。</translation>
    </message>
    <message>
        <source>Copied the write as JSON.</source>
        <translation>已将该写入复制为 JSON。</translation>
    </message>
    <message>
        <source>Copied as Markdown, with secrets masked.</source>
        <translation>已复制为 Markdown，敏感信息已遮盖。</translation>
    </message>
</context>
<context>
    <name>_Choice</name>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
</context>
<context>
    <name>_Column</name>
    <message>
        <source>Up one level in {0}</source>
        <translation>在 {0} 中返回上一级</translation>
    </message>
    <message>
        <source>{0} by kind</source>
        <translation>{0}（按类型）</translation>
    </message>
    <message>
        <source>Largest in {0}</source>
        <translation>{0} 中最大的项</translation>
    </message>
    <message>
        <source>Open thread</source>
        <translation>打开线程</translation>
    </message>
    <message>
        <source>BY KIND</source>
        <translation>按类型</translation>
    </message>
    <message>
        <source>State by field</source>
        <translation>按字段统计的状态</translation>
    </message>
    <message>
        <source>By kind</source>
        <translation>按类型</translation>
    </message>
    <message>
        <source>By field</source>
        <translation>按字段</translation>
    </message>
    <message>
        <source>Compact…</source>
        <translation>精简…</translation>
    </message>
    <message>
        <source>LARGEST</source>
        <translation>占用最多</translation>
    </message>
    <message>
        <source>Add a source…</source>
        <translation>添加数据源…</translation>
    </message>
    <message>
        <source>Not open</source>
        <translation>未打开</translation>
    </message>
    <message>
        <source>Measuring…</source>
        <translation>正在统计…</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Measure again</source>
        <translation>重新统计</translation>
    </message>
    <message>
        <source>Delete thread…</source>
        <translation>删除线程…</translation>
    </message>
    <message>
        <source>Clean up…</source>
        <translation>清理…</translation>
    </message>
    <message>
        <source>Nothing is stored here</source>
        <translation>这里没有存储任何内容</translation>
    </message>
    <message>
        <source>{0} is free inside the database.</source>
        <translation>数据库内部有 {0} 空闲。</translation>
    </message>
    <message>
        <source>Give it back…</source>
        <translation>释放空间…</translation>
    </message>
    <message>
        <source>SQL statement</source>
        <translation>SQL 语句</translation>
    </message>
    <message>
        <source>Give free space back</source>
        <translation>释放空闲空间</translation>
    </message>
    <message>
        <source>Copy the statement</source>
        <translation>复制语句</translation>
    </message>
</context>
<context>
    <name>_Files</name>
    <message>
        <source>added</source>
        <translation>已添加</translation>
    </message>
    <message>
        <source>modified</source>
        <translation>已修改</translation>
    </message>
    <message>
        <source>deleted</source>
        <translation>已删除</translation>
    </message>
    <message>
        <source>written</source>
        <translation>已写入</translation>
    </message>
    <message>
        <source>renamed</source>
        <translation>已重命名</translation>
    </message>
    <message>
        <source>state field</source>
        <translation>状态字段</translation>
    </message>
    <message>
        <source>from {0}</source>
        <translation>来自 {0}</translation>
    </message>
    <message>
        <source>before is rebuilt</source>
        <translation>之前的内容是重建的</translation>
    </message>
    <message>
        <source>before is unknown</source>
        <translation>之前的内容未知</translation>
    </message>
    <message>
        <source>after is unknown</source>
        <translation>之后的内容未知</translation>
    </message>
</context>
<context>
    <name>_Findings</name>
    <message>
        <source>No checkpointer among these sources</source>
        <translation>这些数据源中没有检查点保存器</translation>
    </message>
    <message>
        <source>No Store among these sources</source>
        <translation>这些数据源中没有 Store</translation>
    </message>
    <message>
        <source>No workspace folder</source>
        <translation>没有工作区文件夹</translation>
    </message>
    <message>
        <source>Not tested yet</source>
        <translation>尚未测试</translation>
    </message>
</context>
<context>
    <name>_Lines</name>
    <message>
        <source>Unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>An older version</source>
        <translation>更早的版本</translation>
    </message>
</context>
<context>
    <name>_OwnArguments</name>
    <message>
        <source>text</source>
        <translation>文本</translation>
    </message>
    <message>
        <source>{0}, as JSON</source>
        <translation>{0}，JSON 格式</translation>
    </message>
    <message>
        <source>{0} (optional)</source>
        <translation>{0}（可选）</translation>
    </message>
    <message>
        <source>{0} takes JSON, such as 3, true or a list in brackets; correct it.</source>
        <translation>{0} 需要 JSON，如 3、true 或方括号中的列表；请更正。</translation>
    </message>
</context>
<context>
    <name>_Rows</name>
    <message>
        <source>Double-click for the conversation</source>
        <translation>双击查看对话</translation>
    </message>
    <message>
        <source>loaded as memory</source>
        <translation>作为记忆加载</translation>
    </message>
    <message>
        <source>listed as a skill</source>
        <translation>被列为技能</translation>
    </message>
    <message>
        <source>recalled by {0}</source>
        <translation>由 {0} 召回</translation>
    </message>
    <message>
        <source>same text, no route</source>
        <translation>文本相同，无路由</translation>
    </message>
    <message>
        <source>same text, no key</source>
        <translation>文本相同，没有键</translation>
    </message>
    <message>
        <source>No call or node explains it</source>
        <translation>没有调用或节点能解释它</translation>
    </message>
    <message>
        <source>After the calls below</source>
        <translation>在下列调用之后</translation>
    </message>
    <message>
        <source>too large to compare</source>
        <translation>太大，无法比较</translation>
    </message>
    <message>
        <source>text unknown</source>
        <translation>文本未知</translation>
    </message>
    <message>
        <source>deleted</source>
        <translation>已删除</translation>
    </message>
</context>
<context>
    <name>activity</name>
    <message>
        <source>Show in Activity</source>
        <translation>在“活动”中显示</translation>
    </message>
    <message>
        <source>Activity</source>
        <translation>活动</translation>
    </message>
    <message>
        <source>Learned in the last day</source>
        <translation>最近一天学到的</translation>
    </message>
    <message>
        <source>author not decided</source>
        <translation>写入者未确定</translation>
    </message>
    <message>
        <source>changed in this inspector</source>
        <translation>在本程序中更改</translation>
    </message>
    <message>
        <source>not traced yet</source>
        <translation>尚未追溯</translation>
    </message>
    <message>
        <source>no recorded run</source>
        <translation>没有运行记录</translation>
    </message>
    <message>
        <source>Deleted</source>
        <translation>已删除</translation>
    </message>
    <message>
        <source>Activity log</source>
        <translation>活动日志</translation>
    </message>
</context>
<context>
    <name>cleanup</name>
    <message>
        <source>Undo…</source>
        <translation>撤销…</translation>
    </message>
    <message>
        <source>{0} thread</source>
        <translation>{0} 个线程</translation>
    </message>
    <message>
        <source>{0} threads</source>
        <translation>{0} 个线程</translation>
    </message>
    <message>
        <source>{0} item</source>
        <translation>{0} 个条目</translation>
    </message>
    <message>
        <source>{0} items</source>
        <translation>{0} 个条目</translation>
    </message>
    <message>
        <source>{0} item or thread</source>
        <translation>{0} 个条目或线程</translation>
    </message>
    <message>
        <source>{0} items and threads</source>
        <translation>{0} 个条目和线程</translation>
    </message>
    <message>
        <source>{0} orphaned embedding</source>
        <translation>{0} 个孤立的嵌入向量</translation>
    </message>
    <message>
        <source>{0} orphaned embeddings</source>
        <translation>{0} 个孤立的嵌入向量</translation>
    </message>
    <message>
        <source>Skipped: renewed or rewritten since the preview</source>
        <translation>已跳过：预览后被续期或重写</translation>
    </message>
    <message>
        <source>Skipped: already deleted by something else</source>
        <translation>已跳过：已被其他程序删除</translation>
    </message>
    <message>
        <source>Skipped: its stored name is not UTF-8 text</source>
        <translation>已跳过：存储的名称不是 UTF-8 文本</translation>
    </message>
    <message>
        <source>Skipped: written or deleted since the change</source>
        <translation>已跳过：更改后又被写入或删除</translation>
    </message>
    <message>
        <source>Skipped: already as it was before the change</source>
        <translation>已跳过：已是更改前的状态</translation>
    </message>
    <message>
        <source>Skipped: expired since the change; undo again and renew it</source>
        <translation>已跳过：更改之后已过期；请再次撤销并续期</translation>
    </message>
    <message>
        <source>Skipped: its original is not back, so this copy stays</source>
        <translation>已跳过：原条目尚未恢复，因此保留此副本</translation>
    </message>
    <message>
        <source>Deleted {0}</source>
        <translation>删除了 {0}</translation>
    </message>
    <message>
        <source>Erased {0}</source>
        <translation>抹除了 {0}</translation>
    </message>
    <message>
        <source>Added {0}</source>
        <translation>添加了 {0}</translation>
    </message>
    <message>
        <source>Edited {0}</source>
        <translation>编辑了 {0}</translation>
    </message>
    <message>
        <source>Changed the TTL of {0}</source>
        <translation>更改了 {0} 的 TTL</translation>
    </message>
    <message>
        <source>Embedded {0}</source>
        <translation>已为 {0} 生成向量</translation>
    </message>
    <message>
        <source>Compacted {0}</source>
        <translation>已精简 {0}</translation>
    </message>
    <message>
        <source>Copied {0}</source>
        <translation>已复制 {0}</translation>
    </message>
    <message>
        <source>Moved {0}</source>
        <translation>已移动 {0}</translation>
    </message>
    <message>
        <source>Moved out {0}</source>
        <translation>已移出 {0}</translation>
    </message>
    <message>
        <source>{0} at most (interrupted)</source>
        <translation>至多 {0}（已中断）</translation>
    </message>
    <message>
        <source>No undo</source>
        <translation>不可撤销</translation>
    </message>
    <message>
        <source>Undone</source>
        <translation>已撤销</translation>
    </message>
    <message>
        <source>Other database</source>
        <translation>其他数据库</translation>
    </message>
    <message>
        <source>Drop the history that agents don&apos;t need to go on</source>
        <translation>丢弃智能体继续运行所不需要的历史</translation>
    </message>
</context>
<context>
    <name>copying</name>
    <message>
        <source>Copy the Store into another…</source>
        <translation>把 Store 复制到另一个 Store…</translation>
    </message>
    <message>
        <source>Import an export…</source>
        <translation>导入导出文件…</translation>
    </message>
    <message>
        <source>Compare Stores…</source>
        <translation>比较 Store…</translation>
    </message>
    <message>
        <source>Copy to…</source>
        <translation>复制到…</translation>
    </message>
    <message>
        <source>Move to…</source>
        <translation>移动到…</translation>
    </message>
    <message>
        <source>Compare the items with…</source>
        <translation>比较条目…</translation>
    </message>
    <message>
        <source>Copy into the Store…</source>
        <translation>复制到 Store…</translation>
    </message>
</context>
<context>
    <name>doctor</name>
    <message>
        <source>Doctor</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Error</source>
        <translation>错误</translation>
    </message>
    <message>
        <source>Warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>Note</source>
        <translation>提示</translation>
    </message>
</context>
<context>
    <name>erasing</name>
    <message>
        <source>Export…</source>
        <translation>导出…</translation>
    </message>
    <message>
        <source>Erase…</source>
        <translation>抹除…</translation>
    </message>
</context>
<context>
    <name>fonts</name>
    <message>
        <source>Some text shows as empty boxes, since no font has its characters. On Debian or Ubuntu: sudo apt install {0}. Then start Memory Inspector again.</source>
        <translation>有些文字显示为空方框，因为没有字体包含这些字符。在 Debian 或 Ubuntu 上：sudo apt install {0}。然后重新启动 Memory Inspector。</translation>
    </message>
</context>
<context>
    <name>history</name>
    <message>
        <source>Show history</source>
        <translation>显示历史</translation>
    </message>
    <message>
        <source>History</source>
        <translation>历史</translation>
    </message>
    <message>
        <source>Blame</source>
        <translation>追溯</translation>
    </message>
    <message>
        <source>Show the change</source>
        <translation>显示更改</translation>
    </message>
    <message>
        <source>Open the conversation</source>
        <translation>打开对话</translation>
    </message>
</context>
<context>
    <name>language</name>
    <message>
        <source>The language changes the next time you start Memory Inspector.</source>
        <translation>语言将在下次启动 Memory Inspector 时生效。</translation>
    </message>
</context>
<context>
    <name>memories</name>
    <message>
        <source>Show in Memories</source>
        <translation>在“记忆”中显示</translation>
    </message>
    <message>
        <source>Memories</source>
        <translation>记忆</translation>
    </message>
</context>
<context>
    <name>people</name>
    <message>
        <source>People</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>{0} thread</source>
        <translation>{0} 个线程</translation>
    </message>
    <message>
        <source>{0} threads</source>
        <translation>{0} 个线程</translation>
    </message>
    <message>
        <source>{0} memory</source>
        <translation>{0} 条记忆</translation>
    </message>
    <message>
        <source>{0} memories</source>
        <translation>{0} 条记忆</translation>
    </message>
    <message>
        <source>Users</source>
        <translation>用户</translation>
    </message>
</context>
<context>
    <name>position</name>
    <message>
        <source>Edit of {0}</source>
        <translation>对 {0} 的编辑</translation>
    </message>
    <message>
        <source>the state</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>No prompt</source>
        <translation>没有提示词</translation>
    </message>
    <message>
        <source>Again: {0}</source>
        <translation>再次：{0}</translation>
    </message>
    <message>
        <source>Turn {0}: {1}</source>
        <translation>第 {0} 轮：{1}</translation>
    </message>
    <message>
        <source>Step {0}</source>
        <translation>第 {0} 步</translation>
    </message>
    <message>
        <source>subagent</source>
        <translation>子智能体</translation>
    </message>
</context>
<context>
    <name>recall</name>
    <message>
        <source>More like this</source>
        <translation>相似条目</translation>
    </message>
    <message>
        <source>Embed…</source>
        <translation>生成向量…</translation>
    </message>
    <message>
        <source>Search by meaning</source>
        <translation>语义搜索</translation>
    </message>
    <message>
        <source>Embed the Store…</source>
        <translation>为 Store 生成向量…</translation>
    </message>
    <message>
        <source>No Store is open</source>
        <translation>未打开 Store</translation>
    </message>
</context>
<context>
    <name>replay</name>
    <message>
        <source>Write</source>
        <translation>写入</translation>
    </message>
    <message>
        <source>Play or pause</source>
        <translation>播放或暂停</translation>
    </message>
    <message>
        <source>Previous write</source>
        <translation>上一次写入</translation>
    </message>
    <message>
        <source>Next write</source>
        <translation>下一次写入</translation>
    </message>
    <message>
        <source>First write</source>
        <translation>第一次写入</translation>
    </message>
    <message>
        <source>Last write</source>
        <translation>最后一次写入</translation>
    </message>
    <message>
        <source>Back to now</source>
        <translation>回到当前</translation>
    </message>
    <message>
        <source>What did this turn change?</source>
        <translation>这一轮改了什么？</translation>
    </message>
    <message>
        <source>Fold or unfold all turns</source>
        <translation>折叠或展开所有轮次</translation>
    </message>
    <message>
        <source>Up from the subagent</source>
        <translation>从子智能体返回上层</translation>
    </message>
    <message>
        <source>Routes…</source>
        <translation>路由…</translation>
    </message>
    <message>
        <source>the text that the call looked for</source>
        <translation>调用要查找的文本</translation>
    </message>
    <message>
        <source>asked for, but not written</source>
        <translation>已请求，但未写入</translation>
    </message>
    <message>
        <source>in the sandbox</source>
        <translation>在沙箱中</translation>
    </message>
    <message>
        <source>rebuilt from the calls</source>
        <translation>由调用重建</translation>
    </message>
    <message>
        <source>as step {0} found it</source>
        <translation>第 {0} 步执行前的内容</translation>
    </message>
    <message>
        <source>step {0} · rebuilt from the calls</source>
        <translation>第 {0} 步 · 由调用重建</translation>
    </message>
    <message>
        <source>step {0} · same as the Store now</source>
        <translation>第 {0} 步 · 与 Store 当前内容相同</translation>
    </message>
    <message>
        <source>step {0} · same as the disk now</source>
        <translation>第 {0} 步 · 与磁盘当前内容相同</translation>
    </message>
    <message>
        <source>step {0}</source>
        <translation>第 {0} 步</translation>
    </message>
    <message>
        <source>{0} (node)</source>
        <translation>{0}（节点）</translation>
    </message>
    <message>
        <source>a node</source>
        <translation>某个节点</translation>
    </message>
    <message>
        <source>input</source>
        <translation>输入</translation>
    </message>
    <message>
        <source>summary</source>
        <translation>摘要</translation>
    </message>
    <message>
        <source>large content</source>
        <translation>大段内容</translation>
    </message>
    <message>
        <source>from a subagent</source>
        <translation>来自子智能体</translation>
    </message>
    <message>
        <source>import</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>other code</source>
        <translation>其他代码</translation>
    </message>
    <message>
        <source>Made by a node of the graph, with no tool call.</source>
        <translation>由图中的节点写入，没有工具调用。</translation>
    </message>
    <message>
        <source>Passed to the agent as input.</source>
        <translation>作为输入传给智能体。</translation>
    </message>
    <message>
        <source>Set from outside the agent, with update_state.</source>
        <translation>在智能体之外通过 update_state 设置。</translation>
    </message>
    <message>
        <source>Too large for the conversation, so saved as a file.</source>
        <translation>对话中放不下，因此保存为文件。</translation>
    </message>
    <message>
        <source>Older messages, saved when they were summarised.</source>
        <translation>较早的消息，在生成摘要时保存。</translation>
    </message>
    <message>
        <source>A subagent handed this copy back to its parent.</source>
        <translation>子智能体将此副本交回给了父级。</translation>
    </message>
    <message>
        <source>Made by code other than the file tools.</source>
        <translation>由文件工具以外的代码写入。</translation>
    </message>
    <message>
        <source>main agent</source>
        <translation>主智能体</translation>
    </message>
    <message>
        <source>Succeeded</source>
        <translation>成功</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Refused</source>
        <translation>被拒绝</translation>
    </message>
    <message>
        <source>Not run</source>
        <translation>未执行</translation>
    </message>
    <message>
        <source>Lost</source>
        <translation>已丢失</translation>
    </message>
    <message>
        <source>Possible author</source>
        <translation>可能的作者</translation>
    </message>
    <message>
        <source>Observed</source>
        <translation>已观测</translation>
    </message>
    <message>
        <source>Recorded</source>
        <translation>有记录</translation>
    </message>
    <message>
        <source>Matched</source>
        <translation>已匹配</translation>
    </message>
    <message>
        <source>Inferred</source>
        <translation>推断</translation>
    </message>
    <message>
        <source>Place unknown</source>
        <translation>位置未知</translation>
    </message>
    <message>
        <source>Other</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>Unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>Step {0}</source>
        <translation>第 {0} 步</translation>
    </message>
</context>
<context>
    <name>search</name>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
</context>
<context>
    <name>storage</name>
    <message>
        <source>Storage</source>
        <translation>存储</translation>
    </message>
</context>
<context>
    <name>viewer</name>
    <message>
        <source>Copied, with its secrets masked.</source>
        <translation>已复制，敏感信息已遮盖。</translation>
    </message>
    <message>
        <source>Copied.</source>
        <translation>已复制。</translation>
    </message>
    <message>
        <source>Save the exact bytes</source>
        <translation>保存原始字节</translation>
    </message>
    <message>
        <source>Saved {0} to {1}</source>
        <translation>已将 {0} 保存到 {1}</translation>
    </message>
    <message>
        <source>Copied with its secrets masked, so the patch may not apply.</source>
        <translation>已复制，其中的敏感信息已遮盖，因此补丁可能无法应用。</translation>
    </message>
    <message>
        <source>Copied the patch.</source>
        <translation>已复制补丁。</translation>
    </message>
    <message>
        <source>Save as a patch</source>
        <translation>保存为补丁</translation>
    </message>
    <message>
        <source>No file differs, so there is no patch.</source>
        <translation>没有文件不同，因此没有补丁。</translation>
    </message>
</context>
<context>
    <name>visibility</name>
    <message>
        <source>Who can see this?</source>
        <translation>谁能看到它？</translation>
    </message>
    <message>
        <source>Access</source>
        <translation>访问</translation>
    </message>
</context>
<context>
    <name>words</name>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Store</source>
        <translation>Store</translation>
    </message>
    <message>
        <source>Disk</source>
        <translation>磁盘</translation>
    </message>
    <message>
        <source>{0}m</source>
        <translation>{0}分钟</translation>
    </message>
    <message>
        <source>{0}h</source>
        <translation>{0}小时</translation>
    </message>
    <message>
        <source>{0}d</source>
        <translation>{0}天</translation>
    </message>
    <message>
        <source>{0}y</source>
        <translation>{0}年</translation>
    </message>
</context>
</TS>
