import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('kind', models.TextField(blank=True)),
                ('title', models.TextField(blank=True)),
                ('date', models.TextField(blank=True)),
                ('language', models.TextField(blank=True)),
                ('ipc', models.TextField(blank=True)),
                ('application', models.TextField(blank=True)),
                ('priorities', models.JSONField(default=list)),
                ('family', models.TextField()),
                ('digest', models.CharField(blank=True, max_length=32)),
                ('pdf', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('priority', models.IntegerField(default=0)),
                ('due', models.DateField(null=True)),
                ('paused', models.BooleanField(default=False)),
                ('order', models.CharField(choices=[('model', "The model's order"), ('printed', 'Patent by patent, as printed')], default='model', max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source_id', models.TextField()),
                ('label', models.TextField(blank=True)),
                ('rows', models.PositiveIntegerField(default=0)),
                ('columns', models.PositiveIntegerField(default=0)),
                ('fingerprint', models.CharField(blank=True, max_length=32)),
                ('evaluation', models.BooleanField(default=False)),
                ('status', models.CharField(choices=[('held', 'Waiting for its image'), ('open', 'Being labelled'), ('disputed', 'Awaiting a decision'), ('gold', 'Gold'), ('excluded', 'Excluded')], default='open', max_length=16)),
                ('gold', models.BigIntegerField(null=True)),
                ('gold_origin', models.CharField(blank=True, choices=[('agreed', 'Agreed'), ('harmonized', 'Harmonized'), ('imported', 'Imported'), ('aligned', 'Aligned'), ('confirmed', 'Confirmed'), ('accepted', 'Accepted')], max_length=16)),
                ('gold_version', models.PositiveIntegerField(null=True)),
                ('spot_check', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='Group',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=50)),
                ('assisted', models.BooleanField(default=False)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Project',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(unique=True)),
                ('name', models.CharField(max_length=200)),
                ('kind', models.CharField(choices=[('table', 'Table'), ('paragraph', 'Paragraph')], default='table', max_length=16)),
                ('scheme_definition', models.TextField()),
                ('policy', models.CharField(choices=[('two-groups', 'Every group labels everything'), ('second-annotator', 'The model as second annotator'), ('bounded', 'Bounded acceptance')], default='two-groups', max_length=32)),
                ('self_harmonization', models.BooleanField(default=False)),
                ('lease_minutes', models.PositiveIntegerField(default=30)),
                ('demo', models.BooleanField(default=False)),
                ('archived', models.BooleanField(default=False)),
                ('stale', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='WorkerSign',
            fields=[
                ('queue', models.CharField(choices=[('quick', 'Quick'), ('files', 'Files'), ('training', 'Training')], max_length=16, primary_key=True, serialize=False)),
                ('seen', models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name='Alignment',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='alignment', serialize=False, to='annotation.document')),
                ('file', models.TextField()),
                ('digest', models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name='DocumentText',
            fields=[
                ('document', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='text', serialize=False, to='annotation.document')),
                ('json', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='ApiToken',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('name', models.CharField(max_length=100)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddField(
            model_name='document',
            name='batch',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='documents', to='annotation.batch'),
        ),
        migrations.CreateModel(
            name='CachedFeatures',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotation.item')),
                ('recipe', models.CharField(max_length=32)),
                ('hits', models.BinaryField()),
                ('features', models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name='Exercise',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='exercise', serialize=False, to='annotation.item')),
                ('explanation', models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name='ItemContent',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='content', serialize=False, to='annotation.item')),
                ('json', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='SearchText',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='search_text', serialize=False, to='annotation.item')),
                ('text', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Suggestion',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='suggestion', serialize=False, to='annotation.item')),
                ('labels', models.BigIntegerField()),
                ('confidence', models.FloatField()),
                ('source', models.CharField(max_length=50)),
                ('cells', models.JSONField(default=list)),
                ('neighbours', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='TokenCount',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='tokens', serialize=False, to='annotation.item')),
                ('cells', models.PositiveIntegerField()),
                ('in_cells', models.PositiveIntegerField()),
                ('in_caption', models.PositiveIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name='item',
            name='document',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='annotation.document'),
        ),
        migrations.AddField(
            model_name='item',
            name='twin_of',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='twins', to='annotation.item'),
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('a', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.document')),
                ('b', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.document')),
            ],
        ),
        migrations.CreateModel(
            name='Filing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField(db_index=True)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='filings', to='annotation.document')),
            ],
        ),
        migrations.CreateModel(
            name='Gold',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('held', 'Waiting for its image'), ('open', 'Being labelled'), ('disputed', 'Awaiting a decision'), ('gold', 'Gold'), ('excluded', 'Excluded')], default='gold', max_length=16)),
                ('labels', models.BigIntegerField(null=True)),
                ('origin', models.CharField(blank=True, choices=[('agreed', 'Agreed'), ('harmonized', 'Harmonized'), ('imported', 'Imported'), ('aligned', 'Aligned'), ('confirmed', 'Confirmed'), ('accepted', 'Accepted')], max_length=16)),
                ('scheme_version', models.PositiveIntegerField()),
                ('reason', models.TextField(blank=True)),
                ('self_harmonized', models.BooleanField(default=False)),
                ('spot_check', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='history', to='annotation.item')),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('labels', models.BigIntegerField(null=True)),
                ('cannot_label', models.CharField(blank=True, choices=[('image-missing', 'The image is missing'), ('garbled', 'The text is garbled'), ('not-a-table', 'It is not a table')], max_length=16)),
                ('scheme_version', models.PositiveIntegerField(null=True)),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('leased', 'Leased'), ('answered', 'Answered'), ('dropped', 'Dropped')], default='queued', max_length=16)),
                ('priority', models.IntegerField(default=0)),
                ('paused', models.BooleanField(default=False)),
                ('awaited', models.BooleanField(default=False)),
                ('rank', models.FloatField(default=1000000000.0)),
                ('unassisted', models.BooleanField(default=False)),
                ('expires', models.DateTimeField(null=True)),
                ('answered', models.DateTimeField(null=True)),
                ('annotator', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.item')),
                ('group', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.group')),
            ],
        ),
        migrations.CreateModel(
            name='Learning',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotation.project')),
                ('strategy', models.CharField(choices=[('coverage', 'Cover what is unexplored and uncertain'), ('margin', 'Closest call first'), ('entropy', 'Highest entropy first'), ('random', 'At random')], default='coverage', max_length=16)),
                ('error_limit', models.FloatField(default=0.03)),
                ('confidence', models.FloatField(default=0.95)),
                ('audit_wanted', models.BooleanField(default=False)),
                ('outlook', models.JSONField(null=True)),
                ('trained_on', models.PositiveIntegerField(default=0)),
                ('reviewed_on', models.PositiveIntegerField(default=0)),
                ('reviewed', models.DateTimeField(null=True)),
                ('curve', models.JSONField(default=list)),
                ('evaluated', models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='TokenTotals',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotation.project')),
                ('cells', models.JSONField(default=dict)),
                ('captions', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=32)),
                ('title', models.TextField()),
                ('queue', models.CharField(choices=[('quick', 'Quick'), ('files', 'Files'), ('training', 'Training')], max_length=16)),
                ('arguments', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], db_index=True, default='waiting', max_length=16)),
                ('progress', models.FloatField(default=0)),
                ('result', models.JSONField(null=True)),
                ('error', models.TextField(blank=True)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('sent', models.DateTimeField(null=True)),
                ('heartbeat', models.DateTimeField(null=True)),
                ('finished', models.DateTimeField(null=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='annotation.project')),
            ],
        ),
        migrations.AddField(
            model_name='item',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='annotation.project'),
        ),
        migrations.AddField(
            model_name='group',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='groups', to='annotation.project'),
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('actor', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='annotation.project')),
            ],
        ),
        migrations.AddField(
            model_name='document',
            name='project',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='annotation.project'),
        ),
        migrations.AddField(
            model_name='batch',
            name='project',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='annotation.project'),
        ),
        migrations.CreateModel(
            name='Acceptance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('freezing', 'Freezing'), ('auditing', 'Auditing'), ('certified', 'Certified'), ('failed', 'Failed'), ('revoked', 'Revoked')], default='freezing', max_length=16)),
                ('applied', models.BooleanField(default=False)),
                ('error_limit', models.FloatField()),
                ('confidence', models.FloatField()),
                ('plan', models.JSONField()),
                ('scheme_version', models.PositiveIntegerField()),
                ('size', models.PositiveIntegerField()),
                ('drawn', models.PositiveIntegerField(default=0)),
                ('certified_after', models.PositiveIntegerField(null=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('certified', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='acceptances', to='annotation.project')),
            ],
        ),
        migrations.CreateModel(
            name='Lease',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('predicted', models.BigIntegerField(null=True)),
                ('shown', models.BooleanField(default=False)),
                ('skipped', models.BooleanField(default=False)),
                ('annotator', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('group', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.group')),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='leases', to='annotation.item')),
            ],
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('harmonizes', models.BooleanField(default=False)),
                ('manages', models.BooleanField(default=False)),
                ('trainee', models.BooleanField(default=False)),
                ('active', models.BooleanField(default=True)),
                ('group', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='members', to='annotation.group')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='members', to='annotation.project')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='memberships', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Attempt',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('labels', models.BigIntegerField()),
                ('gold', models.BigIntegerField()),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='attempts', to='annotation.item')),
                ('member', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='attempts', to='annotation.member')),
            ],
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('name', models.CharField(max_length=50)),
                ('automatic', models.BooleanField()),
                ('settings', models.JSONField(default=dict)),
                ('label_ids', models.JSONField()),
                ('trained_on', models.PositiveIntegerField()),
                ('training_digest', models.CharField(max_length=32)),
                ('key', models.UUIDField(default=uuid.uuid4)),
                ('size', models.PositiveBigIntegerField(default=0)),
                ('quality', models.JSONField(null=True)),
                ('evaluation_digest', models.CharField(blank=True, max_length=32)),
                ('promoted', models.DateTimeField(null=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='model_versions', to='annotation.project')),
            ],
        ),
        migrations.CreateModel(
            name='ParagraphMatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(max_length=16)),
                ('similarity', models.FloatField()),
                ('published', models.TextField()),
                ('parts', models.PositiveIntegerField(default=1)),
                ('right', models.BooleanField(null=True)),
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='match', to='annotation.item')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.project')),
                ('reviewer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('key', models.UUIDField()),
                ('summary', models.JSONField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='annotation.project')),
            ],
        ),
        migrations.CreateModel(
            name='SchemeVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('definition', models.TextField()),
                ('note', models.TextField(blank=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='scheme_versions', to='annotation.project')),
            ],
        ),
        migrations.CreateModel(
            name='SignInLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('expires', models.DateTimeField()),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='TableMatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('similarity', models.FloatField()),
                ('differing', models.PositiveIntegerField()),
                ('differences', models.TextField()),
                ('a', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.item')),
                ('b', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.item')),
                ('comparison', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='annotation.comparison')),
            ],
        ),
        migrations.CreateModel(
            name='Threshold',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.CharField(max_length=16)),
                ('value', models.FloatField()),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='thresholds', to='annotation.project')),
            ],
        ),
        migrations.CreateModel(
            name='Annotation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('labels', models.BigIntegerField(null=True)),
                ('cannot_label', models.CharField(blank=True, choices=[('image-missing', 'The image is missing'), ('garbled', 'The text is garbled'), ('not-a-table', 'It is not a table')], max_length=16)),
                ('scheme_version', models.PositiveIntegerField(null=True)),
                ('key', models.UUIDField(null=True)),
                ('comment', models.TextField(blank=True)),
                ('seconds', models.FloatField(null=True)),
                ('predicted', models.BigIntegerField(null=True)),
                ('shown', models.BooleanField(default=False)),
                ('refusal', models.TextField(blank=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('assignment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='annotations', to='annotation.assignment')),
            ],
            options={
                'indexes': [models.Index(fields=['assignment', 'author'], name='annotations_by_assignment')],
                'constraints': [models.UniqueConstraint(fields=('key', 'author'), name='one_annotation_per_key')],
            },
        ),
        migrations.CreateModel(
            name='Suspect',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='suspect', serialize=False, to='annotation.item')),
                ('gold', models.BigIntegerField()),
                ('predicted', models.BigIntegerField()),
                ('score', models.FloatField()),
                ('kept', models.BooleanField(default=False)),
                ('rival', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='annotation.item')),
            ],
        ),
        migrations.CreateModel(
            name='Candidate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('labels', models.BigIntegerField()),
                ('acceptance', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='candidates', to='annotation.acceptance')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='candidacies', to='annotation.item')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('acceptance', 'position'), name='one_per_position')],
            },
        ),
        migrations.AddConstraint(
            model_name='comparison',
            constraint=models.UniqueConstraint(fields=('a', 'b'), name='one_comparison_per_pair'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['group', 'state', '-priority', '-awaited', 'rank', 'item'], name='queue'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('item', 'group'), name='one_assignment_per_group'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(fields=['project', 'status', 'id'], name='items_by_status'),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(fields=['project', 'fingerprint'], name='items_by_fingerprint'),
        ),
        migrations.AddConstraint(
            model_name='group',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_group_per_name'),
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_document_per_name'),
        ),
        migrations.AddConstraint(
            model_name='batch',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_batch_per_name'),
        ),
        migrations.AddConstraint(
            model_name='lease',
            constraint=models.UniqueConstraint(fields=('item', 'annotator'), name='one_lease_per_person'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('project', 'user'), name='one_membership'),
        ),
        migrations.AddConstraint(
            model_name='attempt',
            constraint=models.UniqueConstraint(fields=('member', 'item'), name='one_attempt_per_exercise'),
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_model_per_number'),
        ),
        migrations.AddIndex(
            model_name='paragraphmatch',
            index=models.Index(fields=['project', 'role', 'similarity'], name='matches_by_similarity'),
        ),
        migrations.AddConstraint(
            model_name='release',
            constraint=models.UniqueConstraint(fields=('project', 'name'), name='one_release_per_name'),
        ),
        migrations.AddConstraint(
            model_name='schemeversion',
            constraint=models.UniqueConstraint(fields=('project', 'number'), name='one_scheme_per_version'),
        ),
        migrations.AddConstraint(
            model_name='threshold',
            constraint=models.UniqueConstraint(fields=('project', 'role'), name='one_threshold_per_role'),
        ),
    ]
